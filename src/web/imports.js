// The functions that platform/web/page.h declares, for Emscripten's linker. Each passes on to page/main.js.
/* global mergeInto, LibraryManager, Module, UTF8ToString, HEAPU8 */
mergeInto(LibraryManager.library, {
    page_set_title: function (title) {
        Module.page.setTitle(UTF8ToString(title));
    },
    page_say: function (message) {
        Module.page.say(UTF8ToString(message));
    },
    page_set_code: function (code, corrects) {
        Module.page.setCode(UTF8ToString(code), corrects !== 0);
    },
    page_share: function () {
        Module.page.share();
    },
    page_add_button: function (name, title, key, icon) {
        Module.page.addButton(...[name, title, key, icon].map(text => UTF8ToString(text)));
    },
    page_show_pixels: function (bytes, width, height) {
        const view = new Uint8ClampedArray(HEAPU8.buffer, bytes, 4 * width * height);
        Module.page.showPixels(new ImageData(view, width, height));
    },
    page_show_webgl: function () {
        Module.page.showWebgl();
    },
    page_set_world: function (code, isFromRecord) {
        Module.page.versions.show(UTF8ToString(code), isFromRecord !== 0);
    },
    page_save_append: function (bytes, size) {
        Module.page.versions.parts.push(HEAPU8.slice(bytes, bytes + size));
    },
    page_save_commit: function () {
        Module.page.versions.save();
    },
    page_save_has_failed: function () {
        return Module.page.versions.saveHasFailed;
    },
    page_record_request: function (code, key) {
        Module.page.versions.request(UTF8ToString(code), UTF8ToString(key));
    },
    page_record_size: function () {
        const RECORD_NONE = -1, RECORD_PENDING = -2, record = Module.page.versions.record;
        return record.isPending ? RECORD_PENDING : record.bytes ? record.bytes.length : RECORD_NONE;
    },
    page_record_take: function (bytes) {
        HEAPU8.set(Module.page.versions.record.bytes, bytes);
        Module.page.versions.record.bytes = null;
    },
    page_random: function () {
        return crypto.getRandomValues(new Int32Array(1))[0];
    },
});
