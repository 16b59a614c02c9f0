// A static host on loopback, a browser, and a visitor to drive the page with.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {once} from 'node:events';
import {readdirSync, readFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {extname, join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {chromium} from 'playwright-core';
import {PNG} from 'pngjs';

const {ISLET_SITE, ISLET_NATIVE, ISLET_CHROMIUM} = process.env;
const TYPES = {
    '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml',
    '.wasm': 'application/wasm',
};
export const SMALL_WINDOW = {viewport: {width: 480, height: 340}};
export const DESKTOP = {viewport: {width: 900, height: 620}};
export const PHONE = {viewport: {width: 360, height: 640}, isMobile: true, hasTouch: true};
export const CRATER = 'blast 64 14 64 14', TOWER = 'add cylinder 40 0 60 6 40 #c04030';
export const PATIENCE = 60_000;

export const siteFiles = new Map(
    readdirSync(ISLET_SITE).map(name => [name, readFileSync(join(ISLET_SITE, name))]));

/** The site is in a subfolder, and has no headers but its types. */
export async function serve() {
    const server = createServer((request, response) => {
        const name = request.url.replace('/islet/', '') || 'index.html';
        response.writeHead(siteFiles.has(name) ? 200 : 404, {'Content-Type': TYPES[extname(name)] ?? 'text/plain'});
        response.end(siteFiles.get(name));
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    return `http://127.0.0.1:${server.address().port}/islet/`;
}

export function launch({webgl}) {
    const graphics = webgl ? ['--use-angle=swiftshader', '--enable-unsafe-swiftshader']
                           : ['--disable-gpu', '--disable-3d-apis'];
    return chromium.launch({
        executablePath: ISLET_CHROMIUM,
        chromiumSandbox: process.getuid?.() !== 0,
        args: [...graphics, '--disable-quic'],
    });
}

export function native(...words) {
    return execFileSync(ISLET_NATIVE, words, {stdio: ['ignore', 'pipe', 'pipe']}).toString();
}

/** Of a world code or a file. */
export function nativeHash(world, ...edits) {
    return JSON.parse(native('info', world, '--json', ...edits.flatMap(line => ['--edit', line]))).hash;
}

/** What share of a PNG file's pixels is grass, water or sky, and magenta. */
export function colourShares(png) {
    const {data} = PNG.sync.read(png);
    const share = {green: 0, blue: 0, magenta: 0};
    for (let at = 0; at < data.length; at += 4) {
        const [red, green, blue] = data.subarray(at, at + 3);
        share.green += (green > red + 10 && green > blue + 25) * 4 / data.length;
        share.magenta += (red > green + 60 && blue > green + 60) * 4 / data.length;
        share.blue += (blue > red + 30 && blue > green) * 4 / data.length;
    }
    return share;
}

export class Visitor {
    complaints = [];

    /** The page closes with the test, which fails if its console has complained. Unless time is to
     * go on it is paused, so that a page which waits costs nothing. */
    static async arrive(test, browser, url, {device = SMALL_WINDOW, prepare = () => {}, timeGoesOn = false} = {}) {
        const self = new Visitor();
        self.page = await browser.newPage(device);
        self.page.setDefaultTimeout(PATIENCE);
        self.page.on('pageerror', error => self.complaints.push(error.stack));
        self.page.on('console', line => {
            if (line.type() === 'error' || /GL_INVALID|WebGL: INVALID/.test(line.text()))
                self.complaints.push(line.text());
        });
        test.after(async () => {
            await self.page.close();
            assert.deepEqual(self.complaints, []);
        });
        await self.page.addInitScript(prepare);
        await self.page.goto(url);
        await self.until(() => true);
        await self.page.keyboard.press('g'); // or on a slow machine the governor changes the renderer
        if (!timeGoesOn)
            await self.page.keyboard.press('t');
        return self;
    }

    facts() {
        return this.page.evaluate(() => window.islet?.facts());
    }

    /** Waits until the world is at rest and its facts pass the check, and returns them. */
    async until(check) {
        for (const deadline = Date.now() + PATIENCE; ; await sleep(20)) {
            const facts = await this.facts();
            if (facts && !facts.busy && check(facts))
                return facts;
            assert.deepEqual(this.complaints, []);
            assert(Date.now() < deadline, `never ${check}: ${JSON.stringify(facts)}`);
        }
    }

    /** Waits for the world that the native program makes of this code or file, and these edits. */
    shows(...worldAndEdits) {
        const hash = nativeHash(...worldAndEdits);
        return this.until(now => now.hash === hash);
    }

    async edit(lines) {
        assert.equal(await this.page.evaluate(text => islet.edit(text), lines), '');
    }

    /** Presses the controls with these ids in turn, with a finger if the device has them. */
    async press(...ids) {
        const hasTouch = await this.page.evaluate(() => navigator.maxTouchPoints > 0);
        for (const id of ids)
            await this.page[hasTouch ? 'tap' : 'click'](`#${id}`);
    }

    /** Returns the names of the files that `action` has the browser download, which are then here. */
    async downloads(action, count = 1) {
        const found = [];
        const all = this.page.waitForEvent('download', download => found.push(download) === count);
        await Promise.all([all, action()]);
        await Promise.all(found.map(each => each.saveAs(each.suggestedFilename())));
        return found.map(each => each.suggestedFilename());
    }

    async frames(count) {
        const {frames} = await this.facts();
        return this.until(now => now.frames >= frames + count);
    }

    /** Waits until a second has passed with nothing drawn, and only the idle page's few checks. */
    rest() {
        let last = {drawn: -1}, since = 0;
        return this.until(now => {
            if (now.drawn !== last.drawn || now.frames > last.frames + 6)
                [last, since] = [now, Date.now()];
            return Date.now() > since + 1000;
        });
    }

    code() {
        return this.page.evaluate(() => location.hash.slice(1));
    }

    hasAddress(code) {
        return this.page.waitForFunction(text => location.hash === `#${text}`, code);
    }

    type(code) {
        return this.page.evaluate(text => { location.hash = text; }, code);
    }

    told(text) {
        return this.page.locator('#message', {hasText: text}).waitFor();
    }

    /** Each step lists where every finger is. They are stamped 16 ms apart, so the browser sees the
     * same quick gesture however busy the machine is. */
    async touch(...steps) {
        const session = await this.page.context().newCDPSession(this.page), start = Date.now();
        for (const [index, fingers] of [...steps, []].entries())
            await session.send('Input.dispatchTouchEvent', {
                timestamp: (start + 16 * index) / 1000,
                type: index === 0 ? 'touchStart' : fingers.length ? 'touchMove' : 'touchEnd',
                touchPoints: fingers.map(([x, y], id) => ({x, y, id})),
            });
        return this.frames(2);
    }

    /** The screen's colourShares(). It is saved as NAME.png. */
    async look(name) {
        await this.frames(1);
        return colourShares(await this.page.screenshot({path: `${name}.png`}));
    }
}
