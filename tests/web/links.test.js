// Links, with their edits and their view. Run it through tools/test-web.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {after, test} from 'node:test';
import {crc32, deflateSync} from 'node:zlib';
import {CRATER, launch, native, nativeHash, serve, TOWER, Visitor} from './support.js';

const [site, browser] = await Promise.all([serve(), launch({webgl: false})]);
after(() => browser.close());

const WITH_CLIPBOARD = {viewport: {width: 480, height: 340}, permissions: ['clipboard-read', 'clipboard-write']};

async function copiedLink(visitor, remark) {
    await visitor.told(remark);
    return visitor.page.evaluate(() => navigator.clipboard.readText());
}

/** Little-endian numbers, each as [value, bytes]. */
function numbers(...fields) {
    return Buffer.concat(fields.map(([value, size]) => {
        const bytes = Buffer.alloc(size);
        bytes.writeUIntLE(value, 0, size);
        return bytes;
    }));
}

/** Edits as docs/web.md describes them, with none of the program's code. */
function editsOf(contents, version = 1) {
    const stream = deflateSync(contents);
    return Buffer.concat([numbers([version, 1], [crc32(stream), 4]), stream]).toString('base64url');
}

/** They fill these chunks of a world of this size with plain red. */
function filling(code, size, chunks) {
    return numbers([parseInt(nativeHash(code).slice(-8), 16), 4], ...size.map(side => [side, 2]),
                   [1, 2], [0xc04030, 6], [0, 2], ...chunks.flatMap(index => [[index, 3], [0, 3], [2, 2]]));
}

test('a link carries the edits, the camera and the hour', async context => {
    const sender = await Visitor.arrive(context, browser, `${site}#42`, {device: WITH_CLIPBOARD});
    const lamp = 'add box 64 24 100 66 26 102 #ffb050 glow 1';
    await sender.edit([CRATER, TOWER, lamp].join('\n'));
    await sender.page.keyboard.press(']');
    await sender.page.mouse.move(300, 200);
    await sender.page.mouse.wheel(0, -200);
    const sent = await sender.rest();
    await sender.press('share');
    const link = await copiedLink(sender, 'Link copied, with your edits and this view');
    context.diagnostic(`a crater, a tower and a lamp take ${link.length} characters`);

    const receiver = await Visitor.arrive(context, browser, link);
    const received = await receiver.shows('42', CRATER, TOWER, lamp);
    for (const fact of ['yaw', 'pitch', 'distance', 'hour'])
        assert(Math.abs(received[fact] - sent[fact]) < 0.03, `${fact}: ${received[fact]} for ${sent[fact]}`);
    assert.equal(receiver.page.url(), link);
});

test('a world that has grown is stored as one version, and fits in a link', async context => {
    const sender = await Visitor.arrive(context, browser, `${site}#3-s32-h16`, {device: WITH_CLIPBOARD});
    const {hash} = await sender.facts();
    await sender.edit('add sphere 16 8 16 5 #c04030');
    await sender.press('tool-5');
    await sender.page.mouse.click(240, 150);
    const [file] = await sender.downloads(async () => {
        await sender.frames(2);
        await sender.page.keyboard.press('Control+s');
    });
    assert(JSON.parse(native('info', file, '--json')).size[1] > 16);
    await sender.press('share');
    const receiver = await Visitor.arrive(context, browser, await copiedLink(sender, 'with your edits'));
    assert.notEqual((await receiver.shows(file)).hash, hash);
    await sender.page.reload();
    await sender.shows(file);
    assert.equal(await sender.page.getByText('Edits of').count(), 0);
});

test('a link of version 1 opens, and leaves the edits of the visitor alone', async context => {
    const {address, edits} = JSON.parse(readFileSync('link-version-1.json')), pit = 'blast 80 10 50 11';
    const visitor = await Visitor.arrive(context, browser, `${site}#42`), {page} = visitor;
    await visitor.edit(pit);
    await visitor.type(address);
    await visitor.shows('42', ...edits);
    await visitor.edit(TOWER);
    await visitor.hasAddress('42');
    await page.reload();
    await visitor.shows('42', ...edits, TOWER);
    await page.getByText('Edits of').click();
    await visitor.shows('42', pit);
});

test('edits that do not fit are offered as a file, or left out with a word', async context => {
    const visitor = await Visitor.arrive(context, browser, `${site}#42`, {device: WITH_CLIPBOARD}), {page} = visitor;
    const specks = Array.from({length: 3000}, (_, n) => {
        const [x, y, z] = [n * 37 % 127, 30 + n * 11 % 29, n * 53 % 113];
        return `add box ${x} ${y} ${z} ${x + 1} ${y + 1} ${z + 1} #${(0x100000 + n * n * 7919 % 0xe00000).toString(16)}`;
    });
    await visitor.edit(specks.join('\n'));
    await visitor.press('share');
    await page.getByText('too many to fit in a link').waitFor();
    await page.screenshot({path: 'too-many.png'});
    const [file] = await visitor.downloads(() => page.getByText('Save the file').click());
    assert.equal(nativeHash(file), (await visitor.facts()).hash);
    await visitor.press('share');
    await page.getByText('Copy a link without the edits').click();
    assert.match(await copiedLink(visitor, 'but not your edits'), /#42&view=[-\d.,]+$/);
});

test('where the clipboard is refused, the link is shown', async context => {
    const prepare = () => { navigator.clipboard.writeText = () => Promise.reject(new DOMException('', 'NotAllowedError')); };
    const visitor = await Visitor.arrive(context, browser, `${site}#42`, {prepare});
    await visitor.press('share');
    await visitor.page.getByRole('dialog', {name: 'Copy this'}).waitFor();
    assert.match(await visitor.page.inputValue('#offer-field'), /#42&view=/);
});

test('a damaged or greedy link gets a message, and the untouched island', async context => {
    const code = '5-s64-h64', size = [64, 64, 64], sound = editsOf(filling(code, size, [4]));
    const visitor = await Visitor.arrive(context, browser, `${site}#${code}&utm=x&edits=${sound}`);
    await visitor.shows(code, 'add box 0 32 0 32 64 32 #c04030');
    for (const [edits, reply] of [
        [sound.slice(0, -4), 'cut short or altered'],
        ['<img>', 'character 1 is not base64url'],
        ['A'.repeat(100_000), 'over the limit of 16000 characters'],
        [editsOf(Buffer.alloc(10e6)), 'over the limit of 512 kB'],
        [editsOf(filling(code, size, [4]), 2), 'of version 2'],
        [editsOf(filling('6-s64-h64', size, [4])), 'made to another island'],
        [editsOf(filling(code, size, [0, 8])), 'reach outside the world'],
        [editsOf(filling(code, size, Array(257).fill(0))), 'more than 256 chunks'],
        [editsOf(filling(code, [4096, 64, 4096], [0])), 'wider than the limit of 2048'],
        [editsOf(filling(code, [64, 2000, 64], [0])), 'cannot grow to their size'],
    ]) {
        await visitor.type(`${code}&edits=${edits}`);
        await visitor.told(new RegExp(`untouched island. The link's edits cannot be read: .*${reply}`));
        await visitor.shows(code);
    }
    for (const view of ['1,2,3', '0,0,0,0,0,0,40,12', '9,9,9,0,0,0,40,nan', '1e30,9,9,0,0,0,40,12']) {
        await visitor.page.keyboard.press('h'); // which ends the last notice
        await visitor.page.locator('#notice-card').waitFor({state: 'hidden'});
        await visitor.type(`${code}&view=${view}`);
        await visitor.told("The link's view is damaged");
    }
});
