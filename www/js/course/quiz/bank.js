// Looks up the catalogue and the questions of modules/course/quiz_files.py.

import { fetchText } from "../files.js";

const fetchJson = async (name) => JSON.parse(await fetchText(`questions/${name}.json`));

let loaded = null;

export const loadCatalogue = async () => (loaded ??= await fetchJson("catalogue"));

/** This seed if it can be had here, or else one that stands in for it. */
export function heldSeed({ questions, everySeed }, key, seed) {
  return everySeed ? seed : seed % questions[key].variants;
}

/** The HTML of one variant: its card, or `onPaper` its sheet and key. A site has all in one file. */
export async function variant({ questions, inAFile, everySeed }, key, level, seed, onPaper = false) {
  // A written question is the same at every level.
  const name = `${key}.${questions[key].generated ? level : 1}.${seed - (seed % inAFile)}`;
  const file = await fetchJson(onPaper && everySeed ? `${name}.paper` : name);
  const joined = ([part, places]) => [part, places.map((place) => file.pieces[place]).join("")];
  return Object.fromEntries(Object.entries(file.variants[seed]).map(joined));
}
