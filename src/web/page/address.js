// The world code, kept after the # of the address so that any static host can serve it.

const LONGEST = 200;
let written = '';

/** It may be any text at all. */
export function readAddress() {
    const text = location.hash.slice(1, LONGEST);
    try {
        return decodeURIComponent(text);
    } catch {
        return text;
    }
}

/**
 * @param {string} code
 * @param {boolean} corrects whether it replaces the present entry in the history
 */
export function writeAddress(code, corrects) {
    if (code === '' || (code === written && !corrects))
        return;
    try {
        history[corrects ? 'replaceState' : 'pushState'](null, '', `#${code}`);
        written = code;
    } catch {
        // Some browsers refuse a flood of changes. The next frame tries again.
    }
}
