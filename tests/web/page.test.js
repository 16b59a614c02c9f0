// The built page in a real browser. Run it through tools/test-web.
import assert from 'node:assert/strict';
import {after, test} from 'node:test';
import {gzipSync} from 'node:zlib';
import {CRATER, launch, nativeHash, PHONE, serve, siteFiles, SMALL_WINDOW, Visitor} from './support.js';

const [site, withWebgl, without] = await Promise.all([serve(), launch({webgl: true}), launch({webgl: false})]);
after(() => Promise.all([withWebgl.close(), without.close()]));

/** WebGL is drawn in software here, so it gets a quarter of the pixels. */
function arriveWithWebgl(context, code, prepare) {
    const device = {...SMALL_WINDOW, deviceScaleFactor: 0.5};
    return Visitor.arrive(context, withWebgl, `${site}#${code}`, {device, prepare});
}

async function assertShowsIsland(visitor, renderer, name) {
    const {green, blue} = await visitor.look(name);
    assert(green > 0.01 && blue > 0.3, `${name} is ${green} green and ${blue} blue`);
    assert.equal((await visitor.facts()).renderer, renderer);
    assert(await visitor.page.isVisible(renderer === 'gl' ? '#webgl' : '#flat'));
}

/** The draws of one frame that reach the screen, seen from the browser's side. */
function recordFrame() {
    const gl = document.getElementById('webgl').getContext('webgl2'), draws = [];
    const names = ['drawElements', 'drawArrays', 'drawArraysInstanced', 'finish', 'readPixels'];
    return new Promise(resolve => requestAnimationFrame(() => {
        for (const name of names)
            gl[name] = (...values) => {
                if (gl.getParameter(gl.VIEWPORT)[2] <= gl.canvas.width) // the shadow map is wider
                    draws.push({name, count: values[1]});
                WebGL2RenderingContext.prototype[name].apply(gl, values);
            };
        requestAnimationFrame(() => {
            names.forEach(name => delete gl[name]);
            resolve(draws);
        });
    }));
}

/** Time runs only for this, as a frame takes long to draw in software. */
async function drawsOfFrame(visitor) {
    const {drawn} = await visitor.facts();
    await visitor.page.keyboard.press('t');
    await visitor.until(now => now.drawn > drawn);
    const draws = await visitor.page.evaluate(recordFrame);
    await visitor.page.keyboard.press('t');
    return draws;
}

async function assertTerrainIsOneDraw(visitor) {
    const draws = await drawsOfFrame(visitor);
    const terrain = draws.filter(draw => draw.name === 'drawElements');
    assert.equal(terrain.length, 2); // the first is its reflection
    assert(terrain[1].count > 50_000);
    assert(draws.length <= 7 && draws.every(draw => draw.name.startsWith('draw')));
}

test('the download is under 1 MB', context => {
    const bytes = [...siteFiles.values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
    context.diagnostic(`${bytes} bytes, gzipped`);
    assert(bytes < 1e6);
});

test('WebGL draws each surface in one call, with its craters', async context => {
    const visitor = await arriveWithWebgl(context, '42');
    for (const surface of ['blocks', 'marching-cubes', 'dual-contouring']) {
        const {hash} = await visitor.until(now => now.surface === surface);
        await visitor.page.mouse.click(240, 190);
        await visitor.until(now => now.hash !== hash);
        await assertShowsIsland(visitor, 'gl', surface);
        await assertTerrainIsOneDraw(visitor);
        await visitor.page.keyboard.press('m');
    }
});

test('WebGL draws lamps, glass and metal, and a blast among them', async context => {
    const visitor = await arriveWithWebgl(context, '42');
    await visitor.page.evaluate(() => window.islet.edit(`
        add box 64 24 100 65 25 101 #ffb050 glow 1
        add box 40 10 100 52 26 102 #ff4060 glass 0.8
        add sphere 84 20 100 5 #ffd070 metal 1`));
    const {hash} = await visitor.until(now => now.drawn > 0);
    await visitor.page.mouse.click(240, 190);
    await visitor.until(now => now.hash !== hash);
    await visitor.page.hover('#dice'); // as the tool's ring is an instanced draw too
    await assertShowsIsland(visitor, 'gl', 'materials');
    const draws = await drawsOfFrame(visitor);
    assert.equal(draws.filter(draw => draw.name === 'drawArraysInstanced').length, 4);
    assert.equal(await visitor.page.evaluate(
        () => document.querySelector('#webgl').getContext('webgl2').getError()), 0);
});

test('a smooth surface needs no WebGL', async context => {
    const visitor = await Visitor.arrive(context, without, `${site}#42`);
    await visitor.page.keyboard.press('m');
    await visitor.until(now => now.surface === 'marching-cubes');
    await assertShowsIsland(visitor, 'voxelspace', 'smooth-canvas');
});

/** Unnamed, the software rasteriser is treated as a GPU, and so gets multisampling. */
function hideDeviceName() {
    const {prototype} = WebGL2RenderingContext, {getExtension} = prototype;
    prototype.getExtension = function (name) {
        return name === 'WEBGL_debug_renderer_info' ? null : getExtension.call(this, name);
    };
}

test('Voxel Space stands in while a GPU is lost', async context => {
    const visitor = await arriveWithWebgl(context, '42', hideDeviceName);
    const switcher = await visitor.page.evaluateHandle(
        () => document.getElementById('webgl').getContext('webgl2').getExtension('WEBGL_lose_context'));
    await switcher.evaluate(it => it.loseContext());
    await assertShowsIsland(visitor, 'voxelspace', 'lost');
    await switcher.evaluate(it => it.restoreContext());
    await visitor.until(now => now.renderer === 'gl');
    await assertShowsIsland(visitor, 'gl', 'restored');
});

test('with no WebGL it draws on a 2D canvas, which follows the window', async context => {
    const visitor = await Visitor.arrive(context, without, `${site}#42`);
    await assertShowsIsland(visitor, 'voxelspace', 'flat');
    await visitor.page.setViewportSize({width: 500, height: 300});
    await visitor.frames(2);
    assert.deepEqual(await visitor.page.$eval('#flat', it => [it.width, it.height]), [500, 300]);
});

test('paused and still, it draws nothing until something changes', async context => {
    const visitor = await Visitor.arrive(context, without, `${site}#42`);
    const {drawn} = await visitor.rest();
    await assertShowsIsland(visitor, 'voxelspace', 'paused');
    assert.equal((await visitor.facts()).drawn, drawn);
    await visitor.page.setViewportSize({width: 500, height: 300});
    await visitor.until(now => now.drawn > drawn);
    await assertShowsIsland(visitor, 'voxelspace', 'paused-resized');
});

test('a photograph refines over many frames, and a key starts it again', async context => {
    const visitor = await Visitor.arrive(context, without, `${site}#42`);
    await visitor.page.keyboard.press('v');
    const start = await visitor.until(now => now.renderer === 'raytrace');
    const refined = await visitor.until(now => now.samples >= 8);
    assert(refined.drawn > start.drawn + 10, `it took ${refined.drawn - start.drawn} frames`);
    await assertShowsIsland(visitor, 'raytrace', 'photograph');
    await visitor.page.keyboard.press('c');
    await visitor.until(now => now.samples < 8);
});

test('the mouse orbits, zooms and fires, and undo mends the crater', async context => {
    const visitor = await Visitor.arrive(context, without, `${site}#42`);
    const {mouse, keyboard} = visitor.page, start = await visitor.facts();
    await mouse.move(200, 150);
    await mouse.down();
    await mouse.move(270, 180, {steps: 4});
    const turned = await visitor.frames(2);
    await mouse.up();
    assert(Math.sin(start.yaw - turned.yaw) > 0.3 && turned.pitch > start.pitch + 0.2);
    await mouse.wheel(0, -200);
    assert.equal((await visitor.until(now => now.distance < 0.8 * start.distance)).hash, start.hash);
    await mouse.click(240, 175);
    await visitor.until(now => now.hash !== start.hash);
    await keyboard.press('Control+z');
    await visitor.until(now => now.hash === start.hash);
});

test('fingers choose a tool, fire, orbit, pinch and pan', async context => {
    const visitor = await Visitor.arrive(context, without, `${site}#42`, {device: {...PHONE, deviceScaleFactor: 2}});
    await assertShowsIsland(visitor, 'voxelspace', 'phone');
    assert.deepEqual(await visitor.page.$eval('#flat', it => [it.width, it.height]), [720, 1280]);
    const start = await visitor.facts();
    for (const tool of [3, 1]) {
        await visitor.press(`tool-${tool - 1}`);
        await visitor.until(now => now.tool === tool);
    }
    assert.equal((await visitor.facts()).hash, start.hash);
    await visitor.touch([[180, 330]], [[183, 332]]);
    const shelled = await visitor.until(now => now.hash !== start.hash);

    const turned = await visitor.touch([[100, 300]], [[140, 320]], [[180, 340]]);
    assert(Math.sin(shelled.yaw - turned.yaw) > 0.2 && turned.pitch > shelled.pitch + 0.1);
    await visitor.touch([[150, 300], [210, 300]], [[120, 300], [240, 300]]);
    const near = await visitor.until(now => Math.abs(now.distance / start.distance - 0.5) < 0.01);
    const {target, hash} = await visitor.touch([[100, 250], [100, 350]], [[190, 250], [190, 350]]);
    assert(Math.hypot(target[0] - near.target[0], target[2] - near.target[2]) > 10);
    assert.equal(hash, shelled.hash);
});

test('a slab that is shot tumbles, comes to rest, and is undone in one step', async context => {
    const visitor = await arriveWithWebgl(context, '42');
    await visitor.page.evaluate(() => window.islet.edit(`
        carve half-space 0 18 0 rotate 180 0 0
        add box 24 24 24 104 26 104 #c04030`));
    const {hash} = await visitor.until(now => now.drawn > 0);
    // The world is busy while a piece tumbles, and until() sees it only at rest.
    await Promise.all([visitor.page.waitForFunction(() => islet.facts().bodies > 0),
                       visitor.page.mouse.click(240, 170)]);
    await visitor.page.screenshot({path: 'tumbling.png'});
    assert.notEqual((await visitor.until(now => now.bodies === 0)).hash, hash);
    await visitor.page.keyboard.press('Control+z');
    await visitor.until(now => now.hash === hash);
});

test("a script's edit goes ahead, though the strokes before it are refused", async context => {
    const visitor = await Visitor.arrive(context, without, `${site}#42`), {page} = visitor;
    await page.keyboard.type('30'); // Build, with the Fill brush
    await visitor.until(now => now.tool === 3);
    // The clicks come in one frame, which has too few ticks to try them all.
    const answer = await page.evaluate(async lines => {
        const {frames} = islet.facts();
        for (let click = 0; click < 12; click++)
            for (const type of ['pointerdown', 'pointerup'])
                document.getElementById('stage').dispatchEvent(new PointerEvent(type,
                    {pointerId: 1, pointerType: 'mouse', clientX: 240, clientY: 175, bubbles: true}));
        while (islet.facts().frames === frames)
            await new Promise(requestAnimationFrame);
        return islet.edit(lines);
    }, CRATER);
    assert.equal(answer, '');
    await visitor.told('no hollow');
    await visitor.shows('42', CRATER);
});

test('the dice change the address, and Back and Forward follow it', async context => {
    const visitor = await Visitor.arrive(context, without, site);
    const first = await visitor.facts();
    assert.equal(await visitor.code(), first.code);
    await visitor.page.click('#dice');
    const second = await visitor.until(now => now.code !== first.code);
    assert.equal(await visitor.code(), second.code);
    for (const {code} of [first, second])
        assert.match(code, /^\d+-(highland|tropical|atoll|volcano|desert|arctic)$/);
    await visitor.page.goBack();
    await visitor.until(now => now.hash === first.hash);
    await visitor.page.goForward();
    await visitor.until(now => now.hash === second.hash);
    await visitor.type('7-RIDGES-s128');
    await visitor.until(now => now.code === '7-ridges');
    assert.equal(await visitor.code(), '7-ridges');
    await visitor.page.goBack();
    await visitor.until(now => now.hash === second.hash);
});

test('a bad address gets a message, as text, and leaves an island to play with', async context => {
    const markup = '<img src=x onerror=alert(1)>';
    const visitor = await Visitor.arrive(context, without, `${site}#${markup}`);
    const {page} = visitor, {code} = await visitor.facts();
    await visitor.told(`'${markup}' is not a world code`);
    await visitor.told(`Here is a new island instead: ${code}`);
    await visitor.look('message');
    for (const [address, reply] of [
        ['</p><script>alert(1)</script>', '</p><script>alert(1)</script>'],
        ['%s%n%E0%A4', '%s%n%E0%A4'],
        ['é'.repeat(50_000), 'is not a world code'],
        ['42-s9', "size 9 is outside a browser's limits of 16 to 2048"],
        ['42-s4096-h1024', "size 4096 is outside a browser's limits of 16 to 2048"],
        ['42-ridges-S5000', "size 5000 is outside a browser's limits of 16 to 2048"],
        ['42-h5000', 'height 5000 is outside'],
        ['file:../settings', 'is not the name of a file'],
    ]) {
        await visitor.type(address);
        await visitor.told(reply);
        await visitor.told(`This is still ${code}`);
        assert.equal(await page.locator('#said *').count(), 0);
        await visitor.hasAddress(code);
    }
    await page.keyboard.press('n');
    const next = await visitor.until(now => now.code !== code);
    assert.equal(await page.textContent('#said'), '');

    await visitor.type('nonsense');
    await visitor.told('is not a world code');
    await visitor.hasAddress(next.code);
    await page.goBack();
    await visitor.until(now => now.code === code);
});

test('a large world builds over many frames', async context => {
    const visitor = await Visitor.arrive(context, without, `${site}#42`);
    const {frames} = await visitor.facts();
    await visitor.type('42-s1024');
    const built = await visitor.until(now => now.code === '42-s1024');
    assert(built.frames > frames + 5);
    assert.equal(built.hash, nativeHash('42-s1024'));
});

function recordLargestDraw() {
    const {prototype} = WebGL2RenderingContext, {drawElements} = prototype;
    window.largestDraw = 0;
    prototype.drawElements = function (mode, count, ...rest) {
        window.largestDraw = Math.max(window.largestDraw, count);
        drawElements.call(this, mode, count, ...rest);
    };
}

// All of this island is some 20 million indices.
test('WebGL draws the largest island from coarser levels', async context => {
    const visitor = await arriveWithWebgl(context, '1-s2048', recordLargestDraw);
    await assertShowsIsland(visitor, 'gl', 'largest');
    const indices = await visitor.page.evaluate(() => window.largestDraw);
    assert(indices > 50_000 && indices < 3e6, `${indices} indices`);
});

/** As on a small phone. */
function refuseMemory() {
    const {grow} = WebAssembly.Memory.prototype;
    WebAssembly.Memory.prototype.grow = function (pages) {
        if (this.buffer.byteLength + pages * 65536 > 80e6)
            throw new RangeError('no more memory');
        return grow.call(this, pages);
    };
}

test('a world too large for the memory gets a message, and no place in the history', async context => {
    const visitor = await Visitor.arrive(context, without, `${site}#1-s2048`, {prepare: refuseMemory});
    const {page} = visitor, {code} = await visitor.facts();
    assert.match(await page.textContent('#message'), /not enough memory.*a new island instead/);
    assert.match(code, /^\d+-[a-z]+$/);
    await visitor.type('42');
    await visitor.shows('42');
    await visitor.type('2-s2048');
    await visitor.hasAddress('42');
    await visitor.told('not enough memory');
    await page.goBack();
    await visitor.until(now => now.code === code);
});

test('worlds and blasts are the same as in the native program', async context => {
    const visitor = await Visitor.arrive(context, without, `${site}#1`);
    const blasts = ['blast 64 14 64 14', 'blast 50.5 12.25 70.1 9.5', 'blast 80 10 50 11'];
    for (const code of ['42', '18446744073709551615-s200-h70', '7-ridges-r30', '3-arches', '9-arches-s256',
        '1-highland', '1-tropical', '1-atoll', '1-volcano', '1-desert', '1-arctic']) {
        await visitor.type(code);
        const {hash} = await visitor.until(now => now.code === code);
        assert.equal(hash, nativeHash(code), code);
        assert.equal(await visitor.page.evaluate(lines => islet.edit(lines), blasts.join('\n')), '');
        const blasted = (await visitor.frames(1)).hash;
        assert.notEqual(blasted, hash, code);
        assert.equal(blasted, nativeHash(code, ...blasts), `${code}, blasted`);
    }
});
