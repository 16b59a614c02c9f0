// Joins the page to the program, and calls it for each frame.
/** @import {Program} from './islet.js' */
import {Address, readAddress} from './address.js';
import {timeOf} from './database.js';
import {find, part, reconcile} from './dom.js';
import {listenToCapture, listenToKeys, listenToPointers} from './events.js';
import {download, OpenedFiles, pickFile} from './files.js';
import {Form} from './form.js';
import load from './islet.js';
import {Screen} from './screen.js';
import {copy, share} from './sharing.js';
import {Versions} from './versions.js';

const IDLE_MILLISECONDS = 250;
const WAKING_EVENTS = ['keydown', 'pointerdown', 'pointermove', 'click', 'input', 'wheel', 'resize', 'hashchange'];

const stage = find('stage', HTMLElement), said = find('said', HTMLElement), splash = find('splash', HTMLElement);
const screen = new Screen(stage, find('webgl', HTMLCanvasElement), find('flat', HTMLCanvasElement));
const versions = new Versions(say, offerVersions);
let messageTimer = 0;
let isOldNews = false; // a key has been pressed since the message was given
let idleTimer = 0; // runs in place of a request for a frame, while nothing changes
let drawFrame = () => {};
let isIdle = () => false;
/** @type {(on: boolean) => void} */
let captureMouse = () => {};
/** It is null until it runs, and after it has stopped. @type {Program | null} */
let running = null;

/** It may quote the address, so it goes in as text and nothing else. @param {string} text */
function say(text) {
    clearTimeout(messageTimer);
    said.textContent = text;
    isOldNews = false;
    messageTimer = setTimeout(() => said.replaceChildren(), 3000 + 100 * text.length);
}

/** @param {unknown} cause */
function stop(cause) {
    find('splash-text', HTMLElement).textContent = `Islet has stopped. Reload the page to go on. (${cause})`;
    Object.assign(splash, {className: 'failed', hidden: false});
    running = null;
    drawFrame = () => {};
    isIdle = () => true;
}

/** Whatever was said before is no longer news. @param {string} name @param {number} value @param {string} text */
function act(name, value, text) {
    say('');
    running?.ccall('app_act', null, ['string', 'number', 'string'], [name, value, text.slice(0, 4096)]);
    wake();
}

function followAddress() {
    say('');
    running?.ccall('app_open', null, ['string', 'string'], readAddress());
}

/** @param {string} text @param {string} tip @param {() => void} onclick */
function versionButton(text, tip, onclick) {
    return part('button', {'class': 'flat card', 'data-tip': tip, 'aria-label': text === '×' ? tip : null},
                [part('span', {class: 'label'}, text)], button => Object.assign(button, {onclick}));
}

/** @param {string} key is empty for the untouched island */
function versionRow(key) {
    const open = () => {
        say('');
        running?.ccall('app_open_version', null, ['string'], [key]);
    };
    const remove = () => confirm(`Delete the edits of ${timeOf(key)} for good?`) && versions.remove(key);
    return part('div', {key}, key ? [versionButton(`Edits of ${timeOf(key)}`, 'Open these edits', open),
                                     versionButton('×', 'Delete these edits', remove)]
                                  : [versionButton('Untouched island', 'Your edits are kept', open)]);
}

/** @param {string[]} keys */
function offerVersions(keys) {
    reconcile(find('versions', HTMLElement), keys.map(versionRow));
}

/** A hidden page gets no frames, and may be closed with no other event. @param {Program} program */
function saveOnLeaving(program) {
    document.addEventListener('visibilitychange', () => {
        if (document.hidden)
            program._app_save(false);
        else
            versions.list();
    });
    addEventListener('pagehide', () => program._app_save(true));
    addEventListener('beforeunload', event => {
        program._app_save(true);
        if (versions.unsaved.size > 0)
            event.preventDefault();
    });
}

/** @param {Program} program */
function listenToBrowser(program) {
    addEventListener('keydown', () => { isOldNews = true; });
    screen.webgl.addEventListener('webglcontextlost', event => {
        event.preventDefault(); // which asks to have it back
        program._app_set_webgl(false);
    });
    screen.webgl.addEventListener('webglcontextrestored', () => program._app_set_webgl(true));
    screen.flat.addEventListener('contextrestored', () => program._on_expose());
    for (const kind of WAKING_EVENTS)
        addEventListener(kind, wake, {capture: true, passive: true});
}

/** For the console and for tests: see docs/web.md. @param {Program} program */
function offerToScripts(program) {
    const islet = {
        facts: () => JSON.parse(program.ccall('app_facts', 'string')),
        edit: (/** @type {string} */ lines) => program.ccall('app_edit', 'string', ['string'], [lines]),
    };
    Object.assign(window, {islet});
}

/** @param {Program} program */
function start(program) {
    const byTouch = listenToPointers(stage, program);
    const measure = () => {
        screen.measure();
        program._on_screen(screen.width, screen.height, stage.clientWidth, stage.clientHeight,
            screen.density, screen.refresh, byTouch());
    };
    measure();
    captureMouse = listenToCapture(stage, program);
    if (!program.ccall('app_start', 'boolean', ['string', 'string', 'number', 'number'],
                       [...readAddress(), screen.width, screen.height]))
        throw said.textContent;
    running = program;
    new OpenedFiles(program, say, wake);
    listenToKeys(program);
    listenToBrowser(program);
    saveOnLeaving(program);
    offerToScripts(program);
    isIdle = () => program._app_is_idle() !== 0;
    drawFrame = () => {
        measure();
        if (program._app_frame())
            splash.toggleAttribute('hidden', true);
        else
            stop(said.textContent);
    };
}

/** It runs while the program loads too, when frames are quick enough to show the display's rate.
 * @param {number} milliseconds */
function animate(milliseconds) {
    screen.tick(milliseconds);
    try {
        drawFrame();
    } catch (cause) {
        stop(cause);
        throw cause;
    }
    if (isIdle())
        idleTimer = setTimeout(wake, IDLE_MILLISECONDS);
    else
        requestAnimationFrame(animate);
}

function wake() {
    if (idleTimer === 0)
        return;
    clearTimeout(idleTimer);
    idleTimer = 0;
    requestAnimationFrame(animate);
}

/** It fails if the program cannot be fetched or started. */
export async function run() {
    requestAnimationFrame(animate);
    start(await load({
        page: {
            screen, versions, say, copy, download, pickFile,
            form: new Form(act),
            address: new Address(followAddress, () => isOldNews && say('')),
            share: (address, hasEdits, lack) => share(address, hasEdits, lack, {say, save: () => act('save', 0, '')}),
            captureMouse: on => captureMouse(on),
        },
        printErr: line => console.info(line),
    }));
}
