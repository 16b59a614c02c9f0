// The module that Emscripten makes. platform/web/page.h says the same for the other side.
import type {Address} from './address.js';
import type {Form} from './form.js';
import type {Screen} from './screen.js';
import type {Versions} from './versions.js';

// These three are as in ui/form.h, with empty text where that has NULL.

export interface Picture {
    id: number; width: number; height: number;
    pixels: Uint32Array<ArrayBuffer>;
}

export interface Graph {
    top: number; limit: number; dotMean: number;
    unit: string; limitName: string; dotName: string; stepName: string; ends: string[];
    parts: {index: number, name: string, colour: number, mean: number}[];
    bars: {parts: Float32Array, dot: number, step: number, stepTo: string}[];
}

export interface Widget {
    kind: number; place: number; option: number; style: number; columns: number; colour: number;
    name: string; label: string; text: string; icon: string; key: string;
    isOn: boolean; isDisabled: boolean;
    value: number; low: number; high: number; step: number; stops: number[];
    picture?: Picture;
    graph?: Graph;
}

export interface Page {
    address: Address;
    form: Form;
    screen: Screen;
    versions: Versions;
    say(message: string): void;
    copy(text: string): void;
    share(address: string, hasEdits: boolean, lack: string): void;
    download(name: string, bytes: Uint8Array<ArrayBuffer>): void;
    pickFile(): void;
    captureMouse(on: boolean): void;
}

export interface Program {
    FS: {
        mkdir(path: string): void;
        unlink(path: string): void;
        writeFile(path: string, bytes: Uint8Array, options: {canOwn: boolean}): void;
    };
    ccall(name: 'app_start', result: 'boolean', types: ['string', 'string', 'number', 'number'],
          values: [string, string, number, number]): boolean;
    ccall(name: 'app_open', result: null, types: ['string', 'string'], values: [string, string]): void;
    ccall(name: 'app_act', result: null, types: ['string', 'number', 'string'],
          values: [string, number, string]): void;
    ccall(name: 'app_open_version' | 'on_file' | 'on_drop', result: null, types: ['string'],
          values: [string]): void;
    ccall(name: 'app_edit', result: 'string', types: ['string'], values: [string]): string;
    ccall(name: 'app_facts', result: 'string'): string;
    _app_frame(): number;
    _app_is_idle(): number;
    _app_save(isEnding: boolean): void;
    _app_set_webgl(usable: boolean): void;
    _app_free_mouse(): void;
    _on_no_file(): void;
    _on_screen(width: number, height: number, unitsWide: number, unitsHigh: number, density: number,
        refresh: number, byTouch: boolean): void;
    _on_key(kind: number, key: number, position: number, control: boolean, shift: boolean,
        repeat: boolean): void;
    _on_pointer(kind: number, id: number, button: number, isTouch: boolean, x: number, y: number): void;
    _on_wheel(notches: number): void;
    _on_focus_lost(): void;
    _on_expose(): void;
}

export default function load(settings: {page: Page, printErr(line: string): void}): Promise<Program>;
