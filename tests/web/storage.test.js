// Edited islands in the browser's storage. Run it through tools/test-web.
import assert from 'node:assert/strict';
import {readFileSync, writeFileSync} from 'node:fs';
import {after, test} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';
import {CRATER, launch, nativeHash, PATIENCE, serve, TOWER, Visitor} from './support.js';

/** What the first page to store anything stored. It never changes. */
const VERSION_1 = JSON.parse(readFileSync('storage-version-1.json'));

const [site, browser] = await Promise.all([serve(), launch({webgl: false})]);
after(() => browser.close());

/** Returns a function that opens a tab. The tabs of one test share their storage. */
async function newProfile(context) {
    const profile = await browser.newContext({viewport: {width: 480, height: 340}});
    return (code, options) => Visitor.arrive(context, profile, `${site}#${code}`, options);
}

/** Runs in the page, and uses none of its code. Returns every record, after adding any. */
async function visitStore([{database, version, store}, added]) {
    const result = request => new Promise((resolve, reject) =>
        Object.assign(request, {onsuccess: () => resolve(request.result), onerror: reject}));
    const opening = indexedDB.open(database, version);
    opening.onupgradeneeded = () => opening.result.createObjectStore(store);
    const connection = await result(opening);
    const records = connection.transaction(store, 'readwrite').objectStore(store);
    for (const [key, value] of added)
        records.put(Array.isArray(value) ? new Uint8Array(value) : value, key);
    const [keys, values] = await Promise.all([records.getAllKeys(), records.getAll()].map(result));
    connection.close();
    return keys.map((key, index) => [key, Array.from(values[index])]);
}

function records({page}, added = []) {
    return page.evaluate(visitStore, [VERSION_1, added]);
}

/** Waits until the records are these worlds and no others, as the native program reads them. */
async function stores(visitor, ...worlds) {
    const wanted = worlds.map(world => nativeHash(...world)).sort();
    for (const deadline = Date.now() + PATIENCE; ; await sleep(100)) {
        const found = (await records(visitor)).map(([, bytes]) => {
            writeFileSync('stored.islet', new Uint8Array(bytes));
            return nativeHash('stored.islet');
        }).sort();
        if (Date.now() > deadline || `${found}` === `${wanted}`)
            return assert.deepEqual(found, wanted);
    }
}

/** Runs in the page. */
function warnsBeforeLeaving() {
    return !dispatchEvent(new Event('beforeunload', {cancelable: true}));
}

test('edits come back after the dice and Back, after a reload, and in a new tab', async context => {
    const openTab = await newProfile(context), visitor = await openTab('42'), {page} = visitor;
    await visitor.edit(CRATER);
    await page.click('#dice');
    await visitor.until(now => now.code !== '42');
    await page.goBack();
    await visitor.shows('42', CRATER);
    await visitor.told('Your edits to this island are back');

    await page.evaluate(line => { islet.edit(line); location.reload(); }, TOWER);
    await page.waitForEvent('load');
    await visitor.shows('42', CRATER, TOWER);
    await visitor.look('restored');
    await stores(visitor, ['42', CRATER, TOWER]);
    assert(!await page.evaluate(warnsBeforeLeaving));
    await (await openTab('42-S128')).shows('42', CRATER, TOWER);
});

test('edits are stored unasked, and at once when the page is hidden', async context => {
    const visitor = await (await newProfile(context))('7-ridges');
    await visitor.page.keyboard.press('m'); // so that the record has surface data too
    await visitor.until(now => now.surface === 'marching-cubes');
    await visitor.edit(CRATER);
    await stores(visitor, ['7-ridges', CRATER]);
    await visitor.page.evaluate(async line => {
        await new Promise(resolve => { window.requestAnimationFrame = resolve; }); // no more frames
        islet.edit(line);
        Object.defineProperty(document, 'hidden', {value: true});
        document.dispatchEvent(new Event('visibilitychange'));
    }, TOWER);
    await stores(visitor, ['7-ridges', CRATER, TOWER]);
});

test('the untouched island is a button away, and editing it destroys nothing', async context => {
    const visitor = await (await newProfile(context))('42'), {page} = visitor;
    await visitor.edit(CRATER);
    await page.getByText('Untouched island').click();
    await visitor.shows('42');
    await visitor.edit(TOWER);
    await stores(visitor, ['42', CRATER], ['42', TOWER]);
    await visitor.look('versions');
    await page.getByText('Edits of').click();
    await visitor.shows('42', CRATER);
    await page.reload();
    await visitor.shows('42', CRATER);

    for (const answer of ['dismiss', 'accept']) {
        await stores(visitor, ['42', CRATER], ['42', TOWER]);
        page.once('dialog', dialog => dialog[answer]());
        await page.getByLabel('Delete these edits').click();
    }
    await stores(visitor, ['42', CRATER]);
});

test('two tabs on one code each keep their own edits', async context => {
    const openTab = await newProfile(context), first = await openTab('42'), pit = 'blast 80 10 50 11';
    await first.edit(pit);
    await stores(first, ['42', pit]);
    const second = await openTab('42');
    await first.edit(CRATER);
    await stores(first, ['42', pit, CRATER]);
    await second.edit(TOWER);
    await second.told('Another tab has edited this island too');
    await stores(first, ['42', pit, CRATER], ['42', pit, TOWER]);
    await first.page.reload();
    await first.shows('42', pit, CRATER);
});

test('a record of layout 1 opens, and a damaged one gives way to the untouched island', async context => {
    const visitor = await (await newProfile(context))('1');
    const {key, edits} = VERSION_1, bytes = [...Buffer.from(VERSION_1.base64, 'base64')];
    const code = key.split('/')[0], under = other => key.replace(code, other);
    const damaged = [
        ['2', bytes.with(200, bytes[200] ^ 1), 'fails its checksum'],
        ['3', bytes.slice(0, 300), 'truncated'],
        ['4', 'no bytes', 'empty'],
        ['6', bytes, `belong to '${code}'`],
    ];
    await records(visitor, [[key, bytes], ...damaged.map(([other, value]) => [under(other), value])]);
    await visitor.type(code);
    await visitor.shows(code, ...edits);
    for (const [other, , cause] of damaged) {
        await visitor.type(other);
        await visitor.told(new RegExp(`edits to ${other} cannot be read: .*${cause}`));
        await visitor.shows(other);
    }
    assert.equal((await records(visitor)).length, 1 + damaged.length);
});

/** As when a browser is set to keep no data for sites. */
function refuseStorage() {
    for (const name of ['indexedDB', 'sessionStorage'])
        Object.defineProperty(window, name, {get() { throw new DOMException('', 'SecurityError'); }});
}

test('with storage refused it says so, and warns before leaving', async context => {
    const visitor = await (await newProfile(context))('42', {prepare: refuseStorage}), {page} = visitor;
    assert(!await page.evaluate(warnsBeforeLeaving));
    await visitor.edit(CRATER);
    await page.click('#dice');
    await visitor.told('refuses to store them');
    assert.equal((await visitor.frames(3)).code, '42');
    assert.equal(await visitor.code(), '42');
    await visitor.look('refused');
    await page.click('#dice');
    await visitor.until(now => now.code !== '42');
    assert(await page.evaluate(warnsBeforeLeaving));
    await page.goBack();
    await visitor.shows('42', CRATER);
});

test('with storage full it says so, keeps the last record, and saves once there is room', async context => {
    const visitor = await (await newProfile(context))('42'), {page} = visitor;
    await visitor.edit(CRATER);
    await stores(visitor, ['42', CRATER]);
    await page.evaluate(() => {
        const {put} = IDBObjectStore.prototype;
        window.makeRoom = () => { IDBObjectStore.prototype.put = put; };
        IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); };
    });
    await visitor.edit(TOWER);
    await visitor.told('storage is full');
    await page.click('#dice');
    assert.equal((await visitor.frames(3)).code, '42');
    assert(await page.evaluate(warnsBeforeLeaving));
    await stores(visitor, ['42', CRATER]);
    await page.evaluate(() => window.makeRoom());
    await page.click('#dice');
    await stores(visitor, ['42', CRATER, TOWER]);
    assert(!await page.evaluate(warnsBeforeLeaving));
});

test('the recent worlds are the stored edits, and then the codes', async context => {
    const visitor = await (await newProfile(context))('42'), {page} = visitor;
    await visitor.edit(CRATER);
    for (const code of ['7-ridges', '3']) {
        await visitor.type(code);
        await visitor.shows(code);
    }
    await visitor.press('menu', 'recent');
    assert.deepEqual((await page.locator('#panel small').allTextContents()).map(text => text.split(' ')[0]),
                     ['Edited', '7-ridges', '42']);
    await page.getByRole('button', {name: /Edited/}).click();
    await visitor.shows('42', CRATER);
    await visitor.hasAddress('42');
});

test('settings are remembered, those of version 1 are read, and a broken one gets a note', async context => {
    const visitor = await (await newProfile(context))('42'), {page} = visitor;
    await visitor.press('menu', 'look', 'clouds');
    await page.reload();
    await visitor.press('menu', 'look');
    assert(!await page.isChecked('#clouds'));

    const {key, value} = JSON.parse(readFileSync('settings-version-1.json'));
    await page.addInitScript(([name, text]) => localStorage.setItem(name, text), [key, `${value}fog thick\n`]);
    await page.goto(site);
    await visitor.told('line 9 has a value that Islet does not know');
    const {code, surface, hour} = await visitor.until(() => true);
    assert.match(code, /^\d+-volcano-s64$/);
    assert.deepEqual([surface, hour], ['marching-cubes', 18.5]);
    assert(await page.evaluate(() => parseFloat(getComputedStyle(document.body).fontSize) > 17));
});
