// Runs the Quiz page, in the app and on the static site: the round that the address names.

import { element } from "../charts/plot.js";
import { readControl, writeControl } from "../core/control-values.js";
import { latest, problemNotice, route } from "../course/files.js";
import "../course/progress-copy.js";
import { loadProgress } from "../course/progress-format.js";
import * as store from "../course/progress.js";
import { refreshCards } from "../course/question.js";
import { heldSeed, loadCatalogue, variant } from "../course/quiz/bank.js";
import { gainReport, progressReport, roundResults } from "../course/quiz/reports.js";
import { drawRound, formLink, readLink } from "../course/quiz/rounds.js";
import { filled, parse } from "../course/templates.js";

const SETTINGS = "quiz-settings";
const page = document.querySelector("[data-page=quiz]");
const results = page.querySelector(".quiz-results");
const part = (name) => document.getElementById(`quiz-${name}`);
const onPage = () => route()[0] === "quiz";
const marked = () => store.readProgress().answers.filter(({ right }) => typeof right === "boolean");
const names = () => round?.questions.map(({ name }) => name) ?? [];
const isForm = () => round.questions.every(({ form }) => form);

let catalogue = null;
let round = null;

function show(place, moveFocus) {
  const steps = [...page.querySelectorAll(".quiz-step")];
  steps.forEach((step, index) => (step.hidden = index !== place));
  results.hidden = !round || place < steps.length;
  page.querySelectorAll(".quiz-steps button").forEach((button, index) => {
    button.ariaCurrent = index === place ? "step" : null;
  });
  if (!moveFocus) return;
  (steps[place]?.querySelector(".question-prompt") ?? results).focus({ preventScroll: true });
  page.querySelector(".quiz-steps").scrollIntoView({ block: "nearest" });
}

function showOutcomes() {
  if (!catalogue) return;
  const answers = store.answersByName();
  const buttons = page.querySelectorAll(".quiz-steps button");
  names().forEach((name, index) => {
    const outcome = { true: "right", false: "wrong" }[answers.get(name)?.right] ?? "";
    buttons[index].className = outcome;
    buttons[index].ariaLabel = `Question ${index + 1} ${outcome}`.trim();
  });
  part("standings").replaceChildren(progressReport(catalogue, marked()));
  part("gain").replaceChildren(gainReport(catalogue, marked()));
  if (round) results.replaceChildren(isForm() ? gainReport(catalogue, marked()) : "", roundResults(catalogue, round, marked()));
}

async function stepView({ level, questions }, { key, seed, name, topic, lesson, elsewhere }, place) {
  const { right } = elsewhere ?? {};
  const card = elsewhere ? filled(page, "elsewhere", { right, wrong: !right }) : parse((await variant(catalogue, key, level, seed)).card);
  const last = place + 1 === questions.length;
  const step = filled(page, "step", { number: place + 1, count: questions.length, topic: catalogue.topics[topic] ?? "", lesson, last, more: !last });
  if (!elsewhere) card.dataset.question = name;
  step.classList.toggle("pictured", Boolean(card.querySelector(".question-figure")));
  step.querySelector("button").dataset.step = place + 1;
  step.querySelector("a")?.setAttribute("href", `#learn/${lesson}`);
  step.lastElementChild.before(card);
  return step;
}

async function roundView(link) {
  catalogue = await loadCatalogue();
  const wanted = readLink(catalogue, link, marked());
  const view = filled(page, "round", wanted);
  const nav = view.querySelector("nav");
  nav.prepend(...wanted.questions.map((_, place) => element("button", "", place + 1)));
  [...nav.children].forEach((button, place) => (button.dataset.step = place));
  view.append(...(await Promise.all(wanted.questions.map((question, place) => stepView(wanted, question, place)))));
  return { wanted, view };
}

/** The next round follows the settings that drew this one. One from a link keeps its own topics. */
function showSettings() {
  const { quiz, work } = store.readProgress();
  const [length = "10", ...topics] = work?.[SETTINGS] ?? [];
  const own = round.link === quiz || isForm();
  const settings = { level: round.level, length, topics: own ? topics : [...new Set(round.questions.map(({ topic }) => topic))] };
  for (const [name, value] of Object.entries(settings)) writeControl(part(name), value);
  store.saveWork(SETTINGS, [length, ...settings.topics]);
}

function openRound({ wanted, view }) {
  round = wanted;
  part("round").replaceChildren(view);
  showSettings();
  refreshCards();
  const answers = store.answersByName();
  store.changeProgress((progress) => (progress.quiz = round.link));
  show([...names(), null].findIndex((name) => !answers.has(name)), false);
}

function showProblem(error, retry) {
  const damaged = error instanceof RangeError;
  round = null;
  part("round").replaceChildren(problemNotice(error.message, damaged ? "Start a new quiz" : "Try again", damaged ? actions.new : retry));
  show(0, false);
  showOutcomes();
}

/** `how` is "assign", or "replace" where Back should not return to the present address. */
function goTo(how, linkFrom) {
  const go = (all) => onPage() && location[how](`#${linkFrom(all)}`);
  latest(part("round"), loadCatalogue(), go, (error) => showProblem(error, () => goTo(how, linkFrom)));
}

function newRound(all, drill = false) {
  const [level, length, topics] = ["level", "length", "topics"].map((name) => readControl(part(name)));
  const link = drawRound(all, { level, length, topics, drill }, store.readProgress());
  store.saveWork(SETTINGS, [length, ...topics]);
  store.changeProgress((progress) => (progress.quiz = link));
  store.askAgain(readLink(all, link).questions.map(({ name }) => name));
  return link;
}

function isHalfDone(all, link) {
  try {
    const done = readLink(all, link, marked()).questions.map(({ name }) => store.answersByName().has(name));
    return done.includes(true) && done.includes(false);
  } catch {
    return false;
  }
}

/** A returning student finishes their round, or gets one on what they have studied since. */
function roundToOpen(all) {
  const { quiz } = store.readProgress();
  if (!round) writeControl(part("level"), quiz?.split("/")[2]);
  return round?.link ?? (isHalfDone(all, quiz) ? quiz : newRound(all));
}

const loadRound = (link) => latest(part("round"), roundView(link), openRound, (error) => showProblem(error, followAddress));

function followAddress() {
  const [link, named] = [route().join("/"), route()[1]];
  if (!onPage()) return tell();
  if (!named) return goTo("replace", roundToOpen);
  if (named === "drill") return goTo("replace", (all) => newRound(all, true));
  if (named === "before" || named === "after") return goTo("replace", (all) => formLink(all, named));
  if (link === round?.link) return latest(part("round"), Promise.resolve());
  loadRound(link);
}

/** Which questions were answered elsewhere may have changed, and then the round is drawn again. */
function startOver(moveFocus) {
  if (round?.questions.some(({ held }) => !held)) loadRound(round.link);
  else show(0, moveFocus);
}

/** What came of an import. It goes as soon as the student does something else. */
function tell(text = "", kind = "") {
  part("imported").replaceChildren(text && element("div", `notice ${kind}`, text));
}

/** The file's round takes over, unless another is half done here. */
function takeImport(progress) {
  const halfDone = isHalfDone(catalogue, round?.link);
  store.mergeProgress(progress);
  const other = progress.quiz && progress.quiz !== round?.link;
  const opened = halfDone ? " The round that you have begun here stays open." : " Its round is now open.";
  tell(`Imported, and merged with what was here.${other ? opened : ""}`, "good");
  if (other && !halfDone && onPage()) location.assign(`#${progress.quiz}`);
  else if (round?.adapted) startOver(false);
}

async function importFile(event) {
  const { target } = event;
  if (!target.files?.length) return;
  event.stopPropagation(); // or Shiny would upload it
  tell();
  const refuse = ({ message }) => tell(`${message} Your progress is as it was.`, "problem");
  await loadProgress(target.files[0], Number(target.closest(".drop-zone").dataset.maxBytes)).then(takeImport, refuse);
  target.value = "";
  target.closest(".drop-zone").querySelector(".drop-name").textContent = "";
}

/** The first version is the round on screen. */
async function paper(count) {
  if (!round) throw new Error("There is no quiz on screen. Start one first.");
  const inVersion = async ({ key, seed }, version) => {
    const parts = await variant(catalogue, key, round.level, heldSeed(catalogue, key, seed + 1009 * version), true);
    return { sheet: parts.sheet, key: parts.key };
  };
  const versions = Array.from({ length: count }, (_, version) => Promise.all(round.questions.map((q) => inVersion(q, version))));
  return { versions: await Promise.all(versions) };
}

const actions = {
  new: () => goTo("assign", newRound),
  drill: () => goTo("assign", (all) => newRound(all, true)),
  again: () => (store.forgetAnswers(names()), startOver(true)),
  reset: () => (store.resetProgress(), startOver(false)),
};

page.addEventListener("click", ({ target }) => {
  if (target.closest("button, summary, input")) tell();
  const { step, quiz } = target.closest("button")?.dataset ?? {};
  if (step) show(Number(step), true);
  actions[quiz]?.();
});
page.addEventListener("paper:wanted", ({ detail }) => (detail.paper = paper(detail.versions)));
page.addEventListener("change", importFile, true);
document.addEventListener("progress:changed", showOutcomes);
addEventListener("hashchange", followAddress);
followAddress();
