// Passes the keyboard, mouse and fingers on as the raw events of src/platform/event.h.
/** @import {Program} from './islet.js' */
import {isField} from './form.js';

const KEY_PRESS = 0, KEY_RELEASE = 1;
const POINTER_EVENTS = /** @type {const} */ ([
    ['pointerdown', 2], ['pointerup', 3], ['pointercancel', 4], ['pointermove', 5], ['pointerleave', 6],
]);

/** By position: the named keys, and what a US keyboard types. F5, F6, F11 and F12 stay the browser's.
 * @type {Record<string, number | string>} */
const US_KEYS = {
    Escape: 256, ArrowUp: 258, ArrowDown: 259, ArrowLeft: 260, ArrowRight: 261,
    ShiftLeft: 262, ShiftRight: 262, ControlLeft: 263, ControlRight: 263, Enter: 264, NumpadEnter: 264,
    Backspace: 265, Delete: 266, Home: 267, End: 268, PageUp: 269, PageDown: 270,
    F1: 271, F2: 272, F3: 273, F4: 274, F7: 277, F8: 278, F9: 279, F10: 280,
    Space: ' ', Minus: '-', Equal: '=', NumpadSubtract: '-', NumpadAdd: '=', Comma: ',', Period: '.',
    BracketLeft: '[', BracketRight: ']',
};

const WITH_CONTROL = 'eosyz'; // the rest of its shortcuts stay the browser's

const NOTCH_BY_DELTA_MODE = [100, 3, 1]; // pixels, lines, pages
const TRACKPAD_PINCH = 6; // it comes as a slight wheel, with Ctrl

/** @param {KeyboardEvent} event */
function positionOf({code}) {
    const key = US_KEYS[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1]?.toLowerCase() ?? 0;
    return typeof key === 'string' ? key.charCodeAt(0) : key;
}

/** The layout decides letters and signs, and the position decides the rest. So that a French keyboard has
 * digits, that row types signs only with AltGr, as a German one does its brackets.
 * @param {KeyboardEvent} event */
function keyOf(event) {
    const isSign = /^[-+=,.[\]]$/.test(event.key) && (!event.code.startsWith('Digit') || '[]'.includes(event.key));
    const typed = event.key === '+' ? '=' : event.key.toLowerCase();
    return isSign || /^[a-z]$/.test(typed) ? typed.charCodeAt(0) : positionOf(event);
}

/** Windows reports AltGr as Ctrl and Alt. @param {KeyboardEvent} event */
function hasControl(event) {
    return (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
}

/** Whether the control that has the focus needs this key. @param {KeyboardEvent} event */
function isForControl({target, key}) {
    if (isField(target))
        return !/^(Escape|F\d+)$/.test(key);
    if (target instanceof HTMLInputElement && target.type === 'range' || target instanceof Element && target.id === 'panel-body')
        return /^(Arrow|Page|Home|End)/.test(key);
    return target instanceof Element && target.matches('button, input') && [' ', 'Enter'].includes(key);
}

/** @param {KeyboardEvent} event */
function isForBrowser(event) {
    if (event.defaultPrevented || isForControl(event) || document.querySelector('dialog[open]'))
        return true;
    if (hasControl(event))
        return event.key !== 'Control' && !WITH_CONTROL.includes(String.fromCharCode(keyOf(event)));
    return event.altKey && !/^[[\]]$/.test(event.key);
}

/** @param {Program} program */
export function listenToKeys(program) {
    /** @param {number} kind @param {KeyboardEvent} event */
    const send = (kind, event) => program._on_key(kind, keyOf(event), positionOf(event),
        hasControl(event), event.shiftKey, event.repeat);

    addEventListener('keydown', event => {
        if (keyOf(event) === 0 || isForBrowser(event))
            return;
        send(KEY_PRESS, event);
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
    addEventListener('pointerdown', event => { byTouch = event.pointerType !== 'mouse'; });
    stage.addEventListener('pointerdown', event => {
        if (!document.pointerLockElement)
            stage.setPointerCapture(event.pointerId);
    });
    let x = 0, y = 0; // a captured mouse has only its movements
    for (const [type, kind] of POINTER_EVENTS)
        stage.addEventListener(type, event => {
            x = document.pointerLockElement ? x + event.movementX : event.clientX;
            y = document.pointerLockElement ? y + event.movementY : event.clientY;
            program._on_pointer(kind, event.pointerId, event.button, event.pointerType === 'touch', x, y);
        });
    stage.addEventListener('wheel', event => {
        event.preventDefault();
        const notches = -event.deltaY / (NOTCH_BY_DELTA_MODE[event.deltaMode] ?? 1);
        program._on_wheel(Math.max(-3, Math.min(notches * (event.ctrlKey ? TRACKPAD_PINCH : 1), 3)));
    }, {passive: false});
    // Despite touch-action, Chromium ends a quick drag in a fling, and spends the next tap on stopping it.
    stage.addEventListener('touchmove', event => event.cancelable && event.preventDefault(), {passive: false});
    stage.addEventListener('contextmenu', event => event.preventDefault());
    return () => byTouch;
}

/** Returns a function that captures or frees the mouse. The browser itself frees it on Escape, and may
 * refuse to capture it. @param {HTMLElement} stage @param {Program} program */
export function listenToCapture(stage, program) {
    let isWanted = false;
    for (const type of ['pointerlockchange', 'pointerlockerror'])
        document.addEventListener(type, () => {
            if (isWanted && !document.pointerLockElement)
                program._app_free_mouse();
            else if (!isWanted)
                document.exitPointerLock();
        });
    return (/** @type {boolean} */ on) => {
        isWanted = on;
        if (!stage.requestPointerLock)
            program._app_free_mouse();
        else if (on)
            stage.requestPointerLock()?.catch(() => {}); // the event above tells of it
        else
            document.exitPointerLock();
    };
}
