/** How the rest of the page recognises the model in the tab. */

export const TAB_PRESET = 'tab';
export const TAB_URL = 'https://tab.invalid/v1';
