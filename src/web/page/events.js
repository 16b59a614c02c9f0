// Passes the keyboard, mouse and fingers on as the raw events of src/platform/event.h.
/** @import {Program} from './islet.js' */

const KEY_PRESS = 0, KEY_RELEASE = 1;
const POINTER_EVENTS = /** @type {const} */ ([
    ['pointerdown', 2], ['pointerup', 3], ['pointercancel', 4], ['pointermove', 5], ['pointerleave', 6],
]);

/** By position: the named keys, and what a US keyboard types. @type {Record<string, number | string>} */
const US_KEYS = {
    Escape: 256, Tab: 257, ArrowUp: 258, ArrowDown: 259, ArrowLeft: 260, ArrowRight: 261,
    ShiftLeft: 262, ShiftRight: 262, ControlLeft: 263, ControlRight: 263, F1: 264, F3: 266,
    Space: ' ', Minus: '-', Equal: '=', NumpadSubtract: '-', NumpadAdd: '=', Comma: ',', Period: '.',
    BracketLeft: '[', BracketRight: ']',
};

const NOTCH_BY_DELTA_MODE = [100, 3, 1]; // pixels, lines, pages
const TRACKPAD_PINCH = 6; // it comes as a slight wheel, with Ctrl

/** @param {KeyboardEvent} event */
function positionOf({code}) {
    const key = US_KEYS[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1]?.toLowerCase() ?? 0;
    return typeof key === 'string' ? key.charCodeAt(0) : key;
}

/** The layout decides letters and brackets, and the position decides the rest.
 * @param {KeyboardEvent} event */
function keyOf(event) {
    return /^[a-z[\]]$/i.test(event.key) ? event.key.toLowerCase().charCodeAt(0) : positionOf(event);
}

/** Its shortcuts stay the browser's, Shift+Tab leads to the buttons, and Space presses one.
 * @param {KeyboardEvent} event */
function isForBrowser(event) {
    if (event.ctrlKey || event.metaKey)
        return !'zy'.includes(String.fromCharCode(keyOf(event)));
    if (event.target instanceof HTMLButtonElement && ['Tab', 'Space'].includes(event.code))
        return true;
    return event.altKey || (event.code === 'Tab' && event.shiftKey);
}

/** @param {Program} program */
export function listenToKeys(program) {
    /** @param {number} kind @param {KeyboardEvent} event */
    const send = (kind, event) => program._on_key(kind, keyOf(event), positionOf(event),
        event.ctrlKey || event.metaKey, event.shiftKey, event.repeat);

    addEventListener('keydown', event => {
        if (isForBrowser(event))
            return;
        send(KEY_PRESS, event);
        if ([...event.key].length === 1 && !event.ctrlKey && !event.metaKey)
            program._on_text(event.key.codePointAt(0) ?? 0);
        if (keyOf(event) !== 0)
            event.preventDefault();
    });
    addEventListener('keyup', event => send(KEY_RELEASE, event));
    addEventListener('blur', () => program._on_focus_lost());
}

/** Returns a function that tells whether the last press was a finger's or a pen's.
 * @param {HTMLElement} stage
 * @param {Program} program
 */
export function listenToPointers(stage, program) {
    let byTouch = matchMedia('(pointer: coarse)').matches;
    stage.addEventListener('pointerdown', event => {
        byTouch = event.pointerType !== 'mouse';
        stage.setPointerCapture(event.pointerId);
    });
    for (const [type, kind] of POINTER_EVENTS)
        stage.addEventListener(type, event => program._on_pointer(kind, event.pointerId, event.button,
            event.pointerType === 'touch', event.clientX, event.clientY));
    stage.addEventListener('wheel', event => {
        event.preventDefault();
        const notches = -event.deltaY / (NOTCH_BY_DELTA_MODE[event.deltaMode] ?? 1);
        program._on_wheel(Math.max(-3, Math.min(notches * (event.ctrlKey ? TRACKPAD_PINCH : 1), 3)));
    }, {passive: false});
    stage.addEventListener('contextmenu', event => event.preventDefault());
    return () => byTouch;
}
