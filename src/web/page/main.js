// Joins the page to the program, and calls it for each frame.
/** @import {Program} from './islet.js' */
import {readAddress, writeAddress} from './address.js';
import {timeOf} from './database.js';
import {listenToKeys, listenToPointers} from './events.js';
import load from './islet.js';
import {Screen} from './screen.js';
import {Versions} from './versions.js';

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
function find(id, kind) {
    const element = document.getElementById(id);
    if (!(element instanceof kind))
        throw new Error(`the page has no ${id}`);
    return element;
}

const IDLE_MILLISECONDS = 250;
const WAKING_EVENTS = ['keydown', 'pointerdown', 'pointermove', 'click', 'wheel', 'resize', 'hashchange'];

const stage = find('stage', HTMLElement), message = find('message', HTMLElement);
const screen = new Screen(stage, find('webgl', HTMLCanvasElement), find('flat', HTMLCanvasElement));
const versions = new Versions(say, offerVersions);
let messageTimer = 0;
let idleTimer = 0; // runs in place of a request for a frame, while nothing changes
let drawFrame = () => {};
let isIdle = () => false;
/** @type {(name: string) => void} */
let runCommand = () => {};
/** @type {(key: string) => void} */
let openVersion = () => {};

/** It may quote the address, so it goes in as text and nothing else. @param {string} text */
function say(text) {
    clearTimeout(messageTimer);
    message.textContent = text;
    messageTimer = setTimeout(() => message.replaceChildren(), 3000 + 100 * text.length);
}

/** @param {unknown} cause */
function stop(cause) {
    clearTimeout(messageTimer);
    message.textContent = `Islet cannot run here: ${cause}`;
    drawFrame = () => {};
    isIdle = () => true;
}

async function share() {
    try {
        await navigator.clipboard.writeText(location.href);
        say('Link copied');
    } catch {
        say('Copy the address to share this island');
    }
}

/** @param {HTMLButtonElement} button @param {() => void} action */
function onPress(button, action) {
    button.addEventListener('click', action);
    button.addEventListener('mousedown', event => event.preventDefault()); // keys stay the viewer's
}

/**
 * @param {string} name of its command
 * @param {string} title
 * @param {string} key
 * @param {string} icon
 */
function addButton(name, title, key, icon) {
    const button = find('button', HTMLTemplateElement).content.firstElementChild?.cloneNode(true);
    if (!(button instanceof HTMLButtonElement))
        throw new Error('the page has no button');
    Object.assign(button, {id: name, title: key ? `${title} (${key})` : title, ariaLabel: title});
    button.querySelector('path')?.setAttribute('d', icon);
    button.querySelector('span')?.append(title);
    onPress(button, () => runCommand(name));
    find('buttons', HTMLElement).append(button);
}

/** @param {string} text @param {string} title @param {() => void} action */
function textButton(text, title, action) {
    const button = Object.assign(document.createElement('button'), {textContent: text, title});
    onPress(button, action);
    return button;
}

/** @param {string} key is empty for the untouched island */
function versionRow(key) {
    const row = document.createElement('div');
    if (!key) {
        row.append(textButton('Untouched island', 'Your edits are kept', () => openVersion(key)));
        return row;
    }
    const time = timeOf(key).toLocaleString([], {dateStyle: 'short', timeStyle: 'medium'});
    const remove = textButton('×', 'Delete these edits', () => {
        if (confirm(`Delete the edits of ${time} for good?`))
            versions.remove(key);
    });
    remove.ariaLabel = remove.title;
    row.append(textButton(`Edits of ${time}`, 'Open these edits', () => openVersion(key)), remove);
    return row;
}

/** An autosave leaves the buttons alone, as one may be half pressed. @param {string[]} keys */
function offerVersions(keys) {
    const list = find('versions', HTMLElement), offered = JSON.stringify(keys);
    if (list.dataset.keys !== offered)
        list.replaceChildren(...keys.map(versionRow));
    list.dataset.keys = offered;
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
    addEventListener('hashchange', () => {
        message.replaceChildren();
        program.ccall('app_open', null, ['string'], [readAddress()]);
    });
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
    if (!program.ccall('app_start', 'boolean', ['string', 'number', 'number'],
                       [readAddress(), screen.width, screen.height]))
        throw message.textContent;
    listenToKeys(program);
    runCommand = name => program.ccall('app_run', null, ['string'], [name]);
    openVersion = key => {
        message.replaceChildren();
        program.ccall('app_open_version', null, ['string'], [key]);
    };
    listenToBrowser(program);
    saveOnLeaving(program);
    offerToScripts(program);
    isIdle = () => program._app_is_idle() !== 0;
    drawFrame = () => {
        measure();
        if (!program._app_frame())
            stop(message.textContent);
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

requestAnimationFrame(animate);
load({
    page: {
        versions,
        say,
        share,
        addButton,
        setTitle: title => { document.title = title; },
        setCode: writeAddress,
        showPixels: picture => screen.showPixels(picture),
        showWebgl: () => screen.showWebgl(),
    },
    printErr: line => console.info(line),
}).then(start).catch(stop);
