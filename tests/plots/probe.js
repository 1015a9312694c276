// Runs at the end of a report, as its reader would, and leaves what it saw in the page's title.
const faults = [];
const check = (holds, fault) => holds || faults.push(fault);
const boxOf = (element) => element.getBoundingClientRect();

function pointAt(element) {
    element.scrollIntoView({ block: "center", inline: "center" });
    const { x, y, width, height } = boxOf(element);
    const place = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true };
    document.elementFromPoint(place.clientX, place.clientY).dispatchEvent(new MouseEvent("mousemove", place));
    const tip = document.querySelector("aside"), box = boxOf(tip);
    check(box.left >= 0 && box.right <= innerWidth, "a card leaves the window");
    return tip.hidden ? "nothing" : [...tip.children].map((field) => field.textContent).join("|");
}

const picture = document.querySelector("svg");
const layers = [...picture.querySelectorAll("g[id^=gnuplot_plot]")];
const marks = layers.map((layer) => layer.querySelectorAll("use")).find((found) => found.length > 99);
const labels = layers.flatMap((layer) => [...layer.querySelectorAll("text")])
    .filter((text) => /^\d+$/.test(text.textContent.trim()));
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
labels.forEach((label, i) => labels.slice(0, i).forEach((other) =>
    check(!overlap(boxOf(label), boxOf(other)), "labels collide")));

const seen = [`labels: ${labels.length}`, `first mark: ${pointAt(marks[0])}`];
if (labels.length > 0) seen.push(`first label: ${pointAt(labels[0])}`);
const stars = [...document.querySelectorAll("figure")].find((figure) => /spanning/.test(figure.textContent));
if (stars) seen.push(`first star: ${pointAt(stars.querySelector("#gnuplot_plot_2 :is(circle, polygon)"))}`);

check(document.documentElement.scrollWidth <= innerWidth, "the page is wider than the window");
check(performance.getEntriesByType("resource").length === 0, "the page asks for another file");
check(!document.querySelector("i, img[src=x]"), "a user's text became markup");
document.title = `${seen.join("; ")}; faults: ${faults.join(", ") || "none"}.`;
