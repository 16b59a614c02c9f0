// A smoke test of the built page in Firefox and WebKit. Run it through tools/test-web.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {writeFileSync} from 'node:fs';
import {createServer} from 'node:net';
import {after, test} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import {firefox} from 'playwright-core';
import {colourShares, CRATER, nativeHash, PATIENCE, serve} from './support.js';

const site = await serve();

// Both need a display for WebGL.
const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '800x600x24'], {stdio: ['ignore', 'pipe', 'ignore']});
after(() => xvfb.kill());
const env = {...process.env, DISPLAY: `:${String(await once(xvfb.stdout, 'data')).trim()}`};

/** Returns what `attempt` first gives that is truthy. */
async function eventually(attempt) {
    for (const deadline = Date.now() + PATIENCE; ; await sleep(50)) {
        const result = await attempt();
        if (result)
            return result;
        assert(Date.now() < deadline, `never ${attempt}`);
    }
}

// ---- Each of these opens a browser, and gives the same few ways to drive it ----

async function openFirefox(context) {
    const browser = await firefox.launch({channel: 'moz-firefox', executablePath: process.env.ISLET_FIREFOX, env});
    context.after(() => browser.close());
    const page = await browser.newPage({viewport: {width: 480, height: 340}});
    return {
        visit: url => page.goto(url),
        reload: () => page.reload(),
        evaluate: expression => page.evaluate(expression),
        click: (x, y) => page.mouse.click(x, y),
        screenshot: () => page.screenshot(),
    };
}

async function freePort() {
    const server = createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const {port} = server.address();
    await once(server.close(), 'close');
    return port;
}

/** Playwright drives only its own build of WebKit, so this speaks W3C WebDriver to the system's. */
async function openWebKit(context) {
    const port = await freePort();
    const driver = spawn('WebKitWebDriver', [`--port=${port}`], {env, stdio: 'ignore'});
    let address = `http://127.0.0.1:${port}`;
    async function send(method, path, body) {
        const response = await fetch(address + path, {method, body: body && JSON.stringify(body)});
        const {value} = await response.json();
        assert(response.ok, JSON.stringify(value));
        return value;
    }
    context.after(() => send('DELETE', '').finally(() => driver.kill()));
    await eventually(() => send('GET', '/status').catch(() => null));
    address += `/session/${(await send('POST', '/session', {capabilities: {}})).sessionId}`;
    const press = (x, y) => [{type: 'pointerMove', x, y}, {type: 'pointerDown', button: 0}, {type: 'pointerUp', button: 0}];
    return {
        visit: url => send('POST', '/url', {url}),
        reload: () => send('POST', '/refresh', {}),
        evaluate: expression => send('POST', '/execute/sync', {script: `return ${expression}`, args: []}),
        click: (x, y) => send('POST', '/actions', {actions: [{type: 'pointer', id: 'mouse', actions: press(x, y)}]}),
        screenshot: async () => Buffer.from(await send('GET', '/screenshot'), 'base64'),
    };
}

for (const [name, open] of Object.entries({Firefox: openFirefox, WebKit: openWebKit}))
    test(`${name} draws, keeps a crater over a reload, and has the native hashes`, async context => {
        const browser = await open(context);
        const until = check => eventually(async () => {
            const facts = await browser.evaluate('window.islet?.facts()');
            return facts && !facts.busy && facts.drawn > 0 && check(facts) && facts;
        });
        const shows = hash => until(now => now.hash === hash);

        await browser.visit(`${site}#42`);
        assert.equal((await shows(nativeHash('42'))).renderer, 'gl');
        const picture = await browser.screenshot(), {green, blue} = colourShares(picture);
        writeFileSync(`${name}.png`, picture);
        assert(green > 0.01 && blue > 0.3, `it is ${green} green and ${blue} blue`);

        assert.equal(await browser.evaluate(`islet.edit('${CRATER}')`), '');
        const {hash: edited} = await shows(nativeHash('42', CRATER));
        await browser.click(...await browser.evaluate('[innerWidth >> 1, Math.round(innerHeight * 0.65)]'));
        await until(now => now.hash !== edited);
        await sleep(3000); // it stores edits two seconds after the last
        const {hash: cratered} = await until(() => true);
        await browser.reload();
        await shows(cratered);

        await browser.evaluate('location.hash = "7-volcano"');
        await shows(nativeHash('7-volcano'));
    });
