// Compute what is in view. Shiny pauses an output that is not displayed, so app.css hides the
// outputs of a section until it is scrolled to, and again while changes are made out of its sight.

const sections = [...document.querySelectorAll("[data-uses-data] .section")];
const inSight = new Set();

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      inSight[isIntersecting ? "add" : "delete"](target);
      if (!isIntersecting) continue;
      target.classList.add("awake");
      // It keeps its height until its pictures are back, so that the page does not jump.
      setTimeout(() => (target.style.minHeight = ""), 600);
    }
  },
  // A heading that peeps over the bottom edge shows no output yet.
  { rootMargin: "200px 0px -60px" },
);
for (const section of sections) observer.observe(section);
addEventListener("afterprint", () => sections.forEach((section) => section.classList.add("awake")));

$(document).on("shiny:inputchanged", ({ name }) => {
  if (name.startsWith(".")) return; // Shiny's own news of sizes and visibility
  const resting = sections.filter((each) => each.matches(".awake") && !inSight.has(each));
  const heights = resting.map((section) => section.offsetHeight);
  for (const [at, section] of resting.entries()) {
    section.style.minHeight = heights[at] ? `${heights[at]}px` : "";
    section.classList.remove("awake");
  }
});
