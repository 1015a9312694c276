// Shows the card of the row, unit or class that is pointed at: see cards.c. Users' text goes only
// into textContent.
const ROW = 0, CLASS = 2;
const lines = (element) => element.textContent.split("\n").map((line) => line.split("\t"));
const add = (parent, tag, textContent = "") =>
    parent.appendChild(Object.assign(document.createElement(tag), { textContent }));
const decks = [];
for (const element of document.querySelectorAll("[data-subject]"))
    decks[element.dataset.subject] = lines(element);
const tip = Object.assign(add(document.body, "aside"), { hidden: true });

function readChart(element) {
    // A frame is a panel's ranges, then its edges as shares of the picture, from the bottom left.
    const frames = element.dataset.frames.split(";").filter(Boolean).map((frame) => {
        const [x0, x1, y0, y1, left, right, bottom, top] = frame.split(" ").map(Number);
        return {
            holds: (x, y) => x >= left && x <= right && y >= 1 - top && y <= 1 - bottom,
            across: (x) => left + (right - left) * (x - x0) / (x1 - x0),
            down: (y) => 1 - bottom - (top - bottom) * (y - y0) / (y1 - y0),
        };
    });
    const spots = lines(element).map((fields) => fields.map(parseFloat))
        .map(([subject, card, x, y, group]) => ({ subject, card, x, y, group }))
        .filter((spot) => decks[spot.subject]?.[spot.card + 1]);
    return { frames, spots, reach: Number(element.dataset.reach) || Infinity };
}

// A spot without one of its coordinates is a band. A class's label wins over the rows beneath it.
function nearestSpot(chart, frame, x, y, box) {
    let nearest = null, least = chart.reach;
    for (const spot of chart.spots) {
        const gap = Math.hypot((frame.across(spot.x) - x) * box.width || 0,
                               (frame.down(spot.y) - y) * box.height || 0);
        if (spot.subject === CLASS && isFinite(chart.reach) && gap < box.width / 150) return spot;
        if (gap < least) [nearest, least] = [spot, gap];
    }
    return nearest;
}

function showCard(spot, event) {
    const deck = decks[spot.subject], [title, ...fields] = deck[spot.card + 1];
    tip.replaceChildren();
    add(tip, "b", title);
    fields.forEach((field, i) => {
        if (!field) return;
        add(tip, "span", deck[0][i + 1]);
        add(tip, "span", field);
    });
    tip.hidden = false;
    const beside = (at, size, room) =>
        `${Math.max(0, at + 16 + size < room ? at + 16 : at - 16 - size)}px`;
    tip.style.left = beside(event.clientX, tip.offsetWidth, document.documentElement.clientWidth);
    tip.style.top = beside(event.clientY, tip.offsetHeight, innerHeight);
}

// Rings the spot. For a class, it veils all but that class's rows.
function highlight(canvas, chart, frame, spot, box) {
    [canvas.width, canvas.height] = [box.width * devicePixelRatio, box.height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    const circle = ({ x, y }, radius) => {
        pen.beginPath();
        pen.arc(frame.across(x) * canvas.width, frame.down(y) * canvas.height,
                radius * devicePixelRatio, 0, 2 * Math.PI);
    };
    const members = spot.subject !== CLASS ? []
        : chart.spots.filter((other) => other.subject === ROW && other.group === spot.card);
    if (members.length > 0) {
        pen.fillStyle = "#ffffffd8";
        pen.fillRect(0, 0, canvas.width, canvas.height);
        pen.globalCompositeOperation = "destination-out";
        pen.fillStyle = "#000";
        for (const member of members) circle(member, 3), pen.fill();
        circle(spot, 14), pen.fill();
    } else {
        pen.lineWidth = 2 * devicePixelRatio;
        circle(spot, 7), pen.stroke();
    }
}

for (const element of document.querySelectorAll("[data-frames]")) {
    const picture = element.parentElement, canvas = add(picture, "canvas");
    let chart;
    const hide = () => { tip.hidden = canvas.hidden = true; };
    const point = (event) => {
        chart ??= readChart(element);
        const box = picture.getBoundingClientRect();
        const x = (event.clientX - box.left) / box.width, y = (event.clientY - box.top) / box.height;
        const frame = chart.frames.find((each) => each.holds(x, y));
        const spot = frame && nearestSpot(chart, frame, x, y, box);
        if (!spot) return hide();
        showCard(spot, event);
        canvas.hidden = false;
        highlight(canvas, chart, frame, spot, box);
    };
    hide();
    picture.addEventListener("mousemove", point); // a tap sends one too
    picture.addEventListener("mouseleave", hide);
    addEventListener("scroll", hide, true);
}
