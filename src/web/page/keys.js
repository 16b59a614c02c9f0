// The keyboard, in the terms of src/platform/input.h.
/** @import {Program} from './islet.js' */

/** @type {Record<string, number>} */
const NAMED = {Escape: 256, Tab: 257, F1: 258, F3: 260};

/** By position. @type {Record<string, number>} */
const MOVES = {
    KeyW: 1, ArrowUp: 1, KeyS: 2, ArrowDown: 2, KeyA: 4, ArrowLeft: 4, KeyD: 8, ArrowRight: 8,
    KeyR: 16, KeyF: 32, ShiftLeft: 64, ShiftRight: 64, Space: 128,
};

/** What these positions type on a US keyboard. @type {Record<string, string>} */
const MARKS = {
    Minus: '-', Equal: '=', NumpadSubtract: '-', NumpadAdd: '=', Comma: ',', Period: '.',
    BracketLeft: '[', BracketRight: ']',
};

/** @param {string} name a lower-case character, or a name such as F1 */
export function keyNumber(name) {
    return NAMED[name] ?? (name.length === 1 ? name.charCodeAt(0) : 0);
}

/** The layout decides letters and brackets, and the position decides the rest.
 * @param {KeyboardEvent} event */
function keyName({key, code}) {
    if (/^[a-z[\]]$/i.test(key))
        return key.toLowerCase();
    return MARKS[code] ?? code.replace(/^(Key|Digit)(.)$/, (_all, _kind, last) => last.toLowerCase());
}

/** Its shortcuts stay the browser's, and Shift+Tab leads to the buttons.
 * @param {KeyboardEvent} event */
function isForBrowser(event) {
    const name = keyName(event);
    if (event.ctrlKey || event.metaKey)
        return name !== 'z' && name !== 'y';
    const onButton = event.target instanceof HTMLButtonElement;
    return event.altKey || (name === 'Tab' && (event.shiftKey || onButton));
}

/** @param {Program} program */
export function listenToKeys(program) {
    /** @type {Set<string>} */
    const held = new Set();
    const report = () => program._on_moves([...held].reduce((all, code) => all | (MOVES[code] ?? 0), 0));
    addEventListener('keydown', event => {
        if (isForBrowser(event))
            return;
        const key = keyNumber(keyName(event)), control = event.ctrlKey || event.metaKey;
        program._on_key(key, MOVES[event.code] ?? 0, control, event.shiftKey, event.repeat);
        if (!control)
            held.add(event.code);
        report();
        if (key !== 0)
            event.preventDefault();
    });
    addEventListener('keyup', event => {
        held.delete(event.code);
        report();
    });
    addEventListener('blur', () => {
        held.clear();
        report();
    });
}
