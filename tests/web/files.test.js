// Opening, saving and exporting, against the native program. Run it through tools/test-web.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {after, test} from 'node:test';
import {PNG} from 'pngjs';
import {CRATER, launch, native, nativeHash, serve, TOWER, Visitor} from './support.js';

const [site, browser] = await Promise.all([serve(), launch({webgl: false})]);
after(() => browser.close());

async function pick(visitor, file) {
    const [chooser] = await Promise.all([visitor.page.waitForEvent('filechooser'), visitor.press('menu', 'open')]);
    await chooser.setFiles(file);
}

function drop({page}, name, bytes) {
    return page.evaluate(([fileName, values]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(values)], fileName));
        document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}));
    }, [name, [...bytes]]);
}

test('a save is a download, which the native program and the picker open, with its view', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`), {page} = visitor;
    await visitor.edit(TOWER);
    await page.keyboard.press(']');
    const {hour} = await visitor.frames(1);
    const [file] = await visitor.downloads(() => page.keyboard.press('Control+s'));
    assert.equal(file, 'islet-42.islet');
    assert.equal(nativeHash(file), nativeHash('42', TOWER));

    const other = await Visitor.arrive(context, browser, `${site}#1`);
    await other.page.keyboard.press('[');
    await pick(other, file);
    assert.equal((await other.shows('42', TOWER)).hour, hour);
});

test('each export is what the native program writes', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#7-s48`);
    const endings = [['.glb'], ['.vox'], ['.obj', '.mtl'], ['.ply'], ['.stl'], ['.png', '-colour.png']];
    for (const [format, wanted] of endings.entries()) {
        const files = wanted.map(ending => `islet-7-s48${ending}`), arrived = await visitor.downloads(
            () => visitor.press('menu', 'export', `format-${format}`, 'export-as'), wanted.length);
        assert.deepEqual(new Set(arrived), new Set(files));
        const read = file => file.endsWith('.png') ? PNG.sync.read(readFileSync(file), {skipRescale: true}).data
                                                   : readFileSync(file);
        const ours = files.map(read);
        native('export', '7-s48', '-o', files[0], ...wanted[0] === '.png' ? ['--colormap-out', files[1]] : []);
        files.forEach((file, index) => assert(Buffer.from(ours[index]).equals(Buffer.from(read(file))), file));
    }
});

test('a screenshot and a photo are downloads', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`), {page} = visitor;
    const [screenshot] = await visitor.downloads(() => visitor.press('menu', 'screenshot'));
    const {width, height, data} = PNG.sync.read(readFileSync(screenshot));
    assert.deepEqual([width, height], [480, 340]);
    assert(data.at(-2) > data.at(-4) + 30, 'its last pixel is the blue of the sea');

    await visitor.press('photo', 'photo-panel', 'photo-size-5');
    await page.fill('#photo-sides', '200x100');
    await page.keyboard.press('Enter');
    await visitor.press('panel-close');
    const photo = PNG.sync.read(readFileSync(...await visitor.downloads(() => visitor.press('take-photo'))));
    assert.deepEqual([photo.width, photo.height], [200, 100]);
});

test('a dropped model or heightmap opens, and its edits come back after a reload', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`), {page} = visitor;
    for (const file of ['map.png', 'map.r16', 'a bay & <b>.vox']) {
        native('export', '3-s64', '-o', file);
        await drop(visitor, file, readFileSync(file));
        await visitor.shows(file);
        await visitor.hasAddress(`file:${encodeURIComponent(file)}`);
    }
    assert.equal(await page.textContent('#world'), 'a bay & <b>.vox');
    const edit = 'carve sphere 32 10 32 9';
    await visitor.edit(edit);
    await page.goBack();
    await visitor.shows('map.r16');
    await page.goForward();
    await visitor.shows('a bay & <b>.vox', edit);
    await page.reload();
    await visitor.shows('a bay & <b>.vox', edit);
    await page.goBack();
    await visitor.told('This browser has no copy of map.r16');
});

test('a model is placed from a file', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`), {page} = visitor;
    const {hash} = await visitor.facts();
    native('export', '1-empty-s16', '--edit', 'add box 0 0 0 6 6 6 #c04030', '-o', 'cube.vox');
    await visitor.press('tool-5', 'models');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), visitor.press('model-file')]);
    await chooser.setFiles('cube.vox');
    await page.locator('#models', {hasText: 'cube'}).waitFor();
    await page.mouse.click(240, 170);
    assert.equal((await visitor.until(now => now.hash !== hash)).code, '42');
});

test('a file that cannot be opened gets a message, and the island stays', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`);
    await visitor.edit(CRATER);
    native('export', '3-s32', '-o', 'whole.islet');
    for (const [name, bytes, reply] of [
        ['notes.txt', Buffer.from('hello'), /^notes.txt: not a kind of file/],
        ['empty.vox', [], /^empty.vox: the file is empty/],
        ['alps.tif', Buffer.from('II*\0\x08\0\0\0'), /^alps.tif: this page cannot open TIFF/],
        ['holiday.png', PNG.sync.write({width: 32, height: 32, data: Buffer.alloc(4096, 'ff2040ff', 'hex')}),
         /^holiday.png: the image is in colour.*Only the desktop program/],
        ['cut.islet', readFileSync('whole.islet').subarray(0, 200), /^cut.islet: truncated/],
    ]) {
        await drop(visitor, name, bytes);
        await visitor.told(reply);
    }
    await visitor.shows('42', CRATER);
    assert.equal(await visitor.code(), '42');
});
