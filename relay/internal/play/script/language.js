// Translations. The relay has written the page in one language; its catalogue also
// serves the scripts, and the game unless the player has chosen another.
let translate = (english) => english;
{
  const fetched = new Map([["en", "{}"]]);

  // catalogue resolves to JSON text. One that does not arrive is empty, and so English.
  shunt.catalogue = async (tag) => {
    if (!fetched.has(tag)) {
      fetched.set(tag, fetch(new URL("client/catalogue?lang=" + tag, frontPage))
        .then((response) => response.ok ? response.text() : Promise.reject())
        .catch(() => { fetched.delete(tag); return "{}"; }));
    }
    return fetched.get(tag);
  };

  shunt.language = new URLSearchParams(location.search).get("lang") ?? "";
  shunt.translated = shunt.catalogue(document.documentElement.lang).then((text) => {
    const messages = new Map(Object.entries(JSON.parse(text).messages ?? {}));
    translate = (english) => messages.get(english)?.[0] ?? english;
  }).catch(() => {});
}
