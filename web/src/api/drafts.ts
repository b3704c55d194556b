// What has been typed and not yet accepted. It outlives a reload, but not its tab or a sign-out.

const PREFIX = "plumbline.draft.";

export const drafts = {
  get: (place: string) => sessionStorage.getItem(PREFIX + place) ?? "",
  set(place: string, text: string) {
    if (text) sessionStorage.setItem(PREFIX + place, text);
    else sessionStorage.removeItem(PREFIX + place);
  },
  clear() {
    for (const name of Object.keys(sessionStorage)) {
      if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
    }
  },
};
