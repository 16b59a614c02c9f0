// A graph of stacked bars on a canvas, with its legend in HTML.
/** @import {Graph} from './islet.js' */
import {cssColour, part} from './dom.js';

const INK = '#f4f6fa', DIM_INK = '#aab3c2', ACCENT = '#ffc95c';

/** @param {CanvasRenderingContext2D} pen @param {Graph} graph @param {number} width @param {number} height */
function drawBars(pen, {bars, parts, top}, width, height) {
    const pitch = width / bars.length;
    bars.forEach((bar, index) => {
        let foot = height;
        for (const {index: which, colour} of parts) {
            const size = (bar.parts[which] ?? 0) / top * height;
            foot -= size;
            pen.fillStyle = cssColour(colour);
            pen.fillRect(index * pitch, foot, pitch + 0.5, size);
        }
        pen.fillStyle = ACCENT;
        if (bar.dot > 0)
            pen.fillRect((index + 0.5) * pitch - 1, Math.max(height * (1 - bar.dot / top) - 1, 0), 2, 2);
    });
}

/** @param {CanvasRenderingContext2D} pen @param {Graph} graph @param {number} width @param {number} height */
function drawMarks(pen, {bars, top, limit, unit}, width, height) {
    Object.assign(pen, {font: '11px system-ui, sans-serif', fillStyle: ACCENT, shadowColor: '#000', shadowBlur: 4});
    bars.forEach(({step, stepTo}, index) => {
        const x = (index + 0.5) * width / bars.length;
        if (step === 0)
            return;
        pen.fillRect(x, 0, 1, height);
        pen.fillText(`${step < 0 ? '▼' : '▲'}${stepTo}`, x + 2, 25);
    });
    pen.fillStyle = DIM_INK;
    pen.fillText(`${Number(top.toPrecision(3))} ${unit}`, 4, 12);
    pen.fillStyle = INK;
    if (limit > 0)
        pen.fillRect(0, height * (1 - limit / top), width, 1);
}

/** @param {HTMLCanvasElement} canvas @param {Graph} graph */
function draw(canvas, graph) {
    const {clientWidth: width, clientHeight: height} = canvas;
    const pen = Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio}).getContext('2d');
    if (!pen)
        return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    drawBars(pen, graph, width, height);
    drawMarks(pen, graph, width, height);
}

/** @param {string} mark @param {string} colour @param {string} name @param {number} [mean] */
function legendEntry(mark, colour, name, mean) {
    return name && part('span', {}, [part('i', {'class': mark, '--colour': colour}), part('span', {}, name),
                                     mean !== undefined && part('b', {}, mean.toFixed(1))]);
}

/** @param {string} label @param {Graph} graph */
export function describeGraph(label, graph) {
    return part('figure', {class: 'graph'}, [
        part('canvas', {'role': 'img', 'aria-label': label}, [], canvas => draw(canvas, graph)),
        graph.ends[0] && part('span', {class: 'caption'}, graph.ends.map(end => part('span', {}, end))),
        part('figcaption', {}, [
            ...graph.parts.map(({name, colour, mean}) => legendEntry('block', cssColour(colour), name, mean)),
            legendEntry('point', ACCENT, graph.dotName, graph.dotMean),
            legendEntry('across', INK, graph.limitName, graph.limit),
            legendEntry('upright', ACCENT, graph.stepName),
        ]),
    ]);
}
