/** The tests in these folders start no console and need no Python, browser or database server. */
export const QUICK_FOLDERS = ['components/', 'engine/'];
