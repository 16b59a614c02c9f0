// The mouse and fingers, turned into the drags, clicks and wheel of src/platform/input.h.
/** @import {Program} from './islet.js' */
/** @typedef {{x: number, y: number}} Point */

const MOUSE_SLACK = 4, FINGER_SLACK = 10; // how far a click may slip, in CSS pixels
const ZOOM_PER_NOTCH = 0.85; // as in src/viewer/rig.c, so that the ground follows a pinch
const NOTCH_BY_DELTA_MODE = [100, 3, 1]; // pixels, lines, pages
const TRACKPAD_PINCH = 6; // it comes as a slight wheel, with Ctrl

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @param {MouseEvent} event */
const pointOf = event => ({x: event.clientX, y: event.clientY});

export class Pointers {
    byTouch = matchMedia('(pointer: coarse)').matches;

    /** Those that are down, each where it last counted. @type {Map<number, Point>} */
    #down = new Map();
    #pans = false;
    #mayClick = false;

    /**
     * @param {HTMLElement} stage
     * @param {Program} program
     */
    constructor(stage, program) {
        this.stage = stage;
        this.program = program;
        stage.addEventListener('pointerdown', event => this.#press(event));
        stage.addEventListener('pointermove', event => this.#move(event));
        stage.addEventListener('pointerup', event => this.#release(event));
        stage.addEventListener('pointercancel', event => this.#release(event));
        stage.addEventListener('pointerleave', () => program._on_cursor(false, 0, 0));
        stage.addEventListener('wheel', event => this.#scroll(event), {passive: false});
        stage.addEventListener('contextmenu', event => event.preventDefault());
    }

    /** From -1 to 1, with y up. @param {Point} point @returns {[number, number]} */
    #across({x, y}) {
        return [2 * x / this.stage.clientWidth - 1, 1 - 2 * y / this.stage.clientHeight];
    }

    /** @param {boolean} pans */
    #hold(pans) {
        this.#pans = pans;
        this.program._on_drag(pans, this.#down.size > 0, 0, 0);
        this.program._on_drag(!pans, false, 0, 0);
    }

    /** @param {PointerEvent} event */
    #press(event) {
        this.byTouch = event.pointerType !== 'mouse';
        this.stage.setPointerCapture(event.pointerId);
        this.#down.set(event.pointerId, pointOf(event));
        this.#hold(this.#down.size > 1 || event.button !== 0);
        this.#mayClick = !this.#pans;
    }

    /** @param {PointerEvent} event */
    #move(event) {
        const from = this.#down.get(event.pointerId), to = pointOf(event);
        this.program._on_cursor(event.pointerType !== 'touch', ...this.#across(to));
        if (!from || (this.#mayClick && distance(from, to) <= (this.byTouch ? FINGER_SLACK : MOUSE_SLACK)))
            return;
        this.#mayClick = false;
        const share = 1 / (this.stage.clientHeight * this.#down.size);
        this.program._on_drag(this.#pans, true, (to.x - from.x) * share, (to.y - from.y) * share);
        const before = this.#spread();
        this.#down.set(event.pointerId, to);
        this.program._on_wheel(Math.log(before / this.#spread()) / Math.log(ZOOM_PER_NOTCH));
    }

    /** Between the first two fingers; 1 if there are fewer. */
    #spread() {
        const [first, second] = this.#down.values();
        return first && second ? Math.max(distance(first, second), 1) : 1;
    }

    /** The finger that is left after a pinch goes on panning. @param {PointerEvent} event */
    #release(event) {
        const at = this.#down.get(event.pointerId);
        this.#down.delete(event.pointerId);
        if (at && this.#mayClick && event.type === 'pointerup')
            this.program._on_click(...this.#across(at));
        this.#mayClick = false;
        this.#hold(this.#pans);
    }

    /** @param {WheelEvent} event */
    #scroll(event) {
        event.preventDefault();
        const notches = -event.deltaY / (NOTCH_BY_DELTA_MODE[event.deltaMode] ?? 1);
        const scaled = notches * (event.ctrlKey ? TRACKPAD_PINCH : 1);
        this.program._on_wheel(Math.max(-3, Math.min(scaled, 3)));
    }
}
