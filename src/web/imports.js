// The functions that platform/web/page.h declares, for Emscripten's linker. Each passes on to the page.
// The last, page_random, is for base/os/system_web.c.
/* global mergeInto, LibraryManager, Module, FS, UTF8ToString, stringToUTF8, lengthBytesUTF8 */
/* global HEAPU8, HEAPU32, HEAPF32 */
mergeInto(LibraryManager.library, {
    page_set_title: function (title) {
        document.title = UTF8ToString(title);
    },
    page_say: function (message) {
        Module.page.say(UTF8ToString(message));
    },
    page_show_pixels: function (bytes, width, height) {
        const view = new Uint8ClampedArray(HEAPU8.buffer, bytes, 4 * width * height);
        Module.page.screen.showPixels(new ImageData(view, width, height));
    },
    page_show_webgl: function () {
        Module.page.screen.showWebgl();
    },
    page_capture_mouse: function (on) {
        Module.page.captureMouse(on !== 0);
    },
    page_has_full_screen: function () {
        return document.fullscreenEnabled === true;
    },
    page_toggle_full_screen: function () {
        Module.page.screen.toggleFull();
    },
    page_copy: function (text) {
        Module.page.copy(UTF8ToString(text));
    },

    page_form_widget: function (kind, place, name, option, label, text, icon, key, style, isOn, isDisabled,
                                value, low, high, step, columns, colour, stops, stopCount) {
        Module.page.form.widgets.push({
            kind, place, option, style, value, low, high, step, columns, colour,
            name: UTF8ToString(name), label: UTF8ToString(label), text: UTF8ToString(text),
            icon: UTF8ToString(icon), key: UTF8ToString(key),
            isOn: isOn !== 0, isDisabled: isDisabled !== 0,
            stops: Array.from(HEAPU32.subarray(stops / 4, stops / 4 + stopCount)),
        });
    },
    page_form_picture: function (pixels, width, height, id) {
        Module.page.form.widgets.at(-1).picture =
            {id, width, height, pixels: HEAPU32.subarray(pixels / 4, pixels / 4 + width * height)};
    },
    page_form_graph: function (top, limit, dotMean, unit, limitName, dotName, stepName, firstLabel, lastLabel) {
        Module.page.form.widgets.at(-1).graph = {
            top, limit, dotMean, parts: [], bars: [],
            unit: UTF8ToString(unit), limitName: UTF8ToString(limitName), dotName: UTF8ToString(dotName),
            stepName: UTF8ToString(stepName), ends: [UTF8ToString(firstLabel), UTF8ToString(lastLabel)],
        };
    },
    page_form_graph_part: function (index, name, colour, mean) {
        Module.page.form.widgets.at(-1).graph.parts.push({index, name: UTF8ToString(name), colour, mean});
    },
    page_form_graph_bar: function (parts, count, dot, step, stepTo) {
        Module.page.form.widgets.at(-1).graph.bars.push(
            {parts: HEAPF32.subarray(parts / 4, parts / 4 + count), dot, step, stepTo: UTF8ToString(stepTo)});
    },
    page_form_end: function (panel, panelTitle, scale, noticeOpacity) {
        Module.page.form.show(panel, UTF8ToString(panelTitle), scale, noticeOpacity);
    },

    page_pick_file: function () {
        Module.page.pickFile();
    },
    page_download__deps: ['$FS'],
    page_download: function (path) {
        const name = UTF8ToString(path), bytes = FS.readFile(name);
        FS.unlink(name);
        Module.page.download(name.split('/').pop(), bytes);
    },
    page_settings_read: function (text, room) {
        try {
            const kept = localStorage.getItem('islet/settings') || '';
            stringToUTF8(kept, text, room);
            return lengthBytesUTF8(kept);
        } catch {
            return -1;
        }
    },
    page_settings_write: function (text) {
        try {
            localStorage.setItem('islet/settings', UTF8ToString(text));
            return 0;
        } catch {
            return -1;
        }
    },

    page_set_world: function (name, origin) {
        const ORIGIN_RECORD = 1, ORIGIN_LINK = 2;
        Module.page.address.arrive(UTF8ToString(name), origin === ORIGIN_LINK);
        Module.page.versions.show(UTF8ToString(name), origin === ORIGIN_RECORD);
    },
    page_keep_world: function () {
        Module.page.address.stay();
    },
    page_share: function (address, hasEdits, lack) {
        Module.page.share(UTF8ToString(address), hasEdits !== 0, UTF8ToString(lack));
    },
    page_save: function (bytes, size) {
        Module.page.address.dropLink();
        Module.page.versions.save(HEAPU8.slice(bytes, bytes + size));
    },
    page_save_has_failed: function () {
        return Module.page.versions.saveHasFailed;
    },
    page_record_request: function (name, key) {
        Module.page.versions.request(UTF8ToString(name), UTF8ToString(key));
    },
    page_record_size: function () {
        const RECORD_NONE = -1, RECORD_PENDING = -2, record = Module.page.versions.record;
        return record.isPending ? RECORD_PENDING : record.bytes ? record.bytes.length : RECORD_NONE;
    },
    page_record_take: function (bytes) {
        HEAPU8.set(Module.page.versions.record.bytes, bytes);
        Module.page.versions.record.bytes = null;
    },
    page_recent_record: function (index, key, keyRoom, time, timeRoom) {
        const found = Module.page.versions.recent[index];
        if (found) {
            stringToUTF8(found.key, key, keyRoom);
            stringToUTF8(found.time, time, timeRoom);
        }
        return found !== undefined;
    },
    page_random: function () {
        return crypto.getRandomValues(new Int32Array(1))[0];
    },
});
