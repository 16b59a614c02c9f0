import js from '@eslint/js';
import globals from 'globals';

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(property => ({
    property, message: 'Use textContent: the address must stay text.',
}));

export default [
    js.configs.recommended,
    {
        languageOptions: {globals: globals.browser},
        rules: {
            'eqeqeq': 'error',
            'no-eval': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
            'no-restricted-properties': ['error', ...markup],
        },
    },
    {files: ['tests/**'], languageOptions: {globals: {...globals.node, islet: 'readonly'}}},
];
