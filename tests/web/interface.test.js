// The page's bars and panels, by mouse, by keyboard and by touch. Run it through tools/test-web.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {CRATER, DESKTOP, launch, PHONE, serve, Visitor} from './support.js';

const [site, browser] = await Promise.all([serve(), launch({webgl: false})]);
after(() => browser.close());

function focused({page}) {
    return page.evaluate(() => document.activeElement.id);
}

test('a world is chosen by its words, its kind and its size', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`, {device: DESKTOP}), {page} = visitor;
    await page.hover('#dice');
    await page.locator('#tooltip', {hasText: /^New islandN$/}).waitFor();
    await visitor.press('world');
    await page.getByLabel('A seed, a code or any words').fill('');
    // The thumbnails change the form meanwhile, and these letters are the keys of commands.
    await page.keyboard.type('7-north', {delay: 80});
    assert.equal(await page.inputValue('#seed'), '7-north');
    await page.keyboard.press('Enter');
    const {code} = await visitor.until(now => now.code !== '42'), seed = code.split('-')[0];
    await page.getByRole('button', {name: 'Atoll'}).click();
    await page.getByRole('group', {name: 'Size'}).getByRole('button', {name: '64'}).click();
    await visitor.shows(`${seed}-atoll-s64`);
    assert.equal(await page.getByRole('button', {name: 'Atoll'}).getAttribute('aria-pressed'), 'true');
    await page.waitForFunction(() => {
        const [red, , blue] = document.querySelector('#terrain-3 canvas').getContext('2d').getImageData(2, 40, 1, 1).data;
        return blue > red + 30; // the sea
    });

    const {hash} = await visitor.facts();
    await page.mouse.click(400, 320);
    await page.locator('#panel').waitFor({state: 'hidden'});
    assert.equal((await visitor.frames(2)).hash, hash);
});

test('the keyboard alone reaches the bars and the panels', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`), {page} = visitor, {keyboard} = page;
    await keyboard.press('Tab');
    assert.equal(await focused(visitor), 'dice');
    for (let presses = 0; await focused(visitor) !== 'menu'; presses++) {
        assert(presses < 12);
        await keyboard.press('Tab');
    }
    await keyboard.press('Enter');
    for (let presses = 0; await focused(visitor) !== 'look'; presses++) {
        assert(presses < 20);
        await keyboard.press('ArrowDown');
    }
    await keyboard.press('Space');
    await keyboard.press('Tab');
    await keyboard.press('Tab');
    assert.equal(await focused(visitor), 'time');
    await keyboard.press('End');
    await visitor.until(now => now.hour > 23.9);
    assert.equal(await page.getAttribute('#time', 'aria-valuetext'), '23:55');
    await keyboard.press('Escape');
    await page.locator('#panel').waitFor({state: 'hidden'});
    assert.equal(await focused(visitor), 'menu');
    await visitor.shows('42');
});

test('a slider stays under the mouse while the form changes', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`, {timeGoesOn: true}), {page} = visitor;
    await page.keyboard.press('F3'); // whose graph changes in every frame
    await page.keyboard.press('l');
    const slider = await page.waitForSelector('#time'), {x, y, width, height} = await slider.boundingBox();
    await page.mouse.move(x + width * 2 / 3, y + height / 2);
    await page.mouse.down();
    for (const share of [0.5, 0.25]) {
        await page.mouse.move(x + width * share, y + height / 2, {steps: 3});
        await visitor.frames(3);
        await visitor.until(now => Math.abs(now.hour - 24 * share) < 0.6);
    }
    await page.mouse.up();
    assert(await slider.evaluate(it => it.isConnected));
});

test('signs follow a German layout', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`), {page} = visitor;
    await visitor.press('tool-1');
    const press = key => page.evaluate(init => dispatchEvent(new KeyboardEvent('keydown', init)), key);
    const radius = async () => (await visitor.frames(1), Number(await page.inputValue('#radius')));
    const start = await radius(), {hour} = await visitor.facts();
    await press({key: '+', code: 'BracketRight'});
    assert.equal(await radius(), start + 1);
    await press({key: '-', code: 'Slash'});
    assert.equal(await radius(), start);
    await press({key: ']', code: 'Digit9', ctrlKey: true, altKey: true, modifierAltGraph: true});
    await visitor.until(now => Math.abs(now.hour - hour - 0.25) < 0.01);
});

/** Runs in the page. Lists what is too small to touch or read, has no name, or is off the screen. */
function findFaults(leastTarget) {
    const faults = [], shown = [...document.querySelectorAll('#interface *')].filter(it => it.checkVisibility());
    for (const element of shown) {
        const what = `${element.tagName} ${element.id} ${element.textContent.slice(0, 20)}`;
        if (element.childElementCount === 0 && element.textContent && parseFloat(getComputedStyle(element).fontSize) < 12)
            faults.push(`${what} has small text`);
        const {left, top, right, bottom, width, height} = (element.closest('.switch') ?? element).getBoundingClientRect();
        if (element.matches('.card:not(button)') && (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight + 1))
            faults.push(`${what} is off the screen`);
        if (!element.matches('button, input'))
            continue;
        if (Math.min(width, height) < leastTarget)
            faults.push(`${what} is ${width} by ${height}`);
        if (!(element.ariaLabel || element.textContent || element.labels[0]?.textContent))
            faults.push(`${what} has no name`);
    }
    return faults;
}

/** The controls that lead to each panel. */
const PANELS = {
    menu: ['menu'], world: ['world'], recent: ['menu', 'recent'], look: ['menu', 'look'], export: ['menu', 'export'],
    settings: ['menu', 'settings'], help: ['menu', 'help'], colour: ['tool-2', 'colours'], models: ['tool-5', 'models'],
    photo: ['photo', 'photo-panel'],
};

for (const [name, device, leastTarget] of [
    ['desktop', {viewport: {width: 1280, height: 620}}, 22],
    ['upright', PHONE, 44],
    ['sideways', {...PHONE, viewport: {width: 640, height: 320}}, 44],
])
    test(`every panel fits, and can be read and pressed: ${name}`, async context => {
        const visitor = await Visitor.arrive(context, browser, `${site}#7-highland`, {device}), {page} = visitor;
        for (const [panel, way] of Object.entries(PANELS)) {
            await visitor.press(...way);
            await page.locator(`[data-panel="${panel}"] #panel`).waitFor();
            assert.deepEqual(await page.evaluate(findFaults, leastTarget), [], panel);
            await page.screenshot({path: `${name}-${panel}.png`});
            await visitor.press('panel-close');
            await page.locator('#panel').waitFor({state: 'hidden'});
            assert.deepEqual(await page.evaluate(findFaults, leastTarget), [], `after ${panel}`);
        }
    });

test('fingers undo, redo, set the clock and see the statistics', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`, {device: PHONE}), {page} = visitor;
    await visitor.edit(CRATER);
    await visitor.press('undo');
    await visitor.shows('42');
    await visitor.press('redo');
    await visitor.shows('42', CRATER);
    await visitor.press('menu', 'look', 'time');
    await visitor.until(now => Math.abs(now.hour - 12) < 0.5);
    await visitor.press('panel-close', 'menu', 'statistics');
    await page.locator('#statistics-card', {hasText: /\d fps/}).waitFor();
    assert.deepEqual(await page.evaluate(findFaults, 44), []);
});

test('a tap straight after a flick presses its button', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`, {device: PHONE});
    await visitor.touch([[40, 300]], [[180, 300]], [[320, 300]]);
    await visitor.press('menu');
    await visitor.page.locator('#panel').waitFor();
});

test('a finger draws in a chosen colour, and places a building', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`, {device: PHONE}), {page} = visitor;
    const start = await visitor.facts();
    await visitor.press('tool-2', 'colours');
    await page.fill('#hex', '#ff00ff');
    await visitor.press('panel-close'); // which enters what was typed
    await visitor.touch([[150, 335]], [[180, 335]], [[210, 335]]);
    const drawn = await visitor.until(now => now.hash !== start.hash);
    assert((await visitor.look('drawn')).magenta > 0.0005);
    await visitor.press('tool-5', 'models');
    await page.getByRole('button', {name: 'Hut'}).tap();
    await page.locator('#panel').waitFor({state: 'hidden'}); // as it covers a phone's island
    await visitor.touch([[130, 340]]);
    await visitor.press('confirm');
    await visitor.until(now => now.hash !== drawn.hash);
    await visitor.look('placed');
    await visitor.press('undo', 'undo');
    await visitor.shows('42');
});

/** Headless Chromium sends a captured mouse's moves without end, so this frees it within frames. */
function turnOnceCaptured() {
    const frame = () => new Promise(requestAnimationFrame);
    const captured = new Promise(resolve => document.addEventListener('pointerlockchange', resolve));
    const turn = captured.then(frame).then(async () => {
        const {yaw} = islet.facts();
        for (const movementX of [0, 60])
            document.pointerLockElement.dispatchEvent(new PointerEvent('pointermove', {movementX, pointerType: 'mouse'}));
        while (islet.facts().yaw === yaw)
            await frame();
        document.exitPointerLock();
        return islet.facts().yaw - yaw;
    });
    return {turn};
}

test('flying captures the mouse if it is set to, and goes on when the browser frees it', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`), {page} = visitor;
    await visitor.press('menu', 'settings', 'mouse-capture', 'panel-close');
    const turning = await page.evaluateHandle(turnOnceCaptured);
    await page.keyboard.press('x');
    assert(Math.abs(await turning.evaluate(it => it.turn)) > 0.05);
    await page.locator('#menu').waitFor();
});

test('the page says that it is loading, and when a part of it fails to', async () => {
    for (const file of ['islet.js', 'islet.wasm', 'form.js']) {
        const page = await browser.newPage(), asked = new Promise(resolve => page.route(`**/${file}`, resolve, {times: 1}));
        await page.goto(site, {waitUntil: 'commit'});
        const request = await asked;
        await page.getByText('Raising an island').waitFor();
        await page.route(`**/${file}`, again => again.abort());
        await request.abort();
        await page.getByText('Islet could not start').waitFor();
        await page.screenshot({path: 'failed.png'});
        await page.close();
    }
});
