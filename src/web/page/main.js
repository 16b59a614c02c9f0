// Joins the page to the program, and calls it for each frame.
/** @import {Program} from './islet.js' */
import {readAddress, writeAddress} from './address.js';
import {listenToKeys, listenToPointers} from './events.js';
import load from './islet.js';
import {Screen} from './screen.js';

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

const stage = find('stage', HTMLElement), message = find('message', HTMLElement);
const screen = new Screen(stage, find('webgl', HTMLCanvasElement), find('flat', HTMLCanvasElement));
let messageTimer = 0;
let drawFrame = () => {};
/** @type {(name: string) => void} */
let runCommand = () => {};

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
}

async function share() {
    try {
        await navigator.clipboard.writeText(location.href);
        say('Link copied');
    } catch {
        say('Copy the address to share this island');
    }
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
    button.addEventListener('click', () => runCommand(name));
    button.addEventListener('mousedown', event => event.preventDefault()); // keys stay the viewer's
    find('buttons', HTMLElement).append(button);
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
    listenToBrowser(program);
    offerToScripts(program);
    drawFrame = () => {
        measure();
        if (!program._app_frame())
            stop(message.textContent);
    };
}

/** It runs while the program loads too, when frames are quick enough to show the display's rate.
 * @param {number} milliseconds */
function animate(milliseconds) {
    requestAnimationFrame(animate);
    screen.tick(milliseconds);
    try {
        drawFrame();
    } catch (cause) {
        stop(cause);
        throw cause;
    }
}

requestAnimationFrame(animate);
load({
    page: {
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
