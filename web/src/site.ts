// What the server has written into the page about itself. Vite's own server leaves the marks standing.

const fact = (name: string) => document.querySelector<HTMLMetaElement>(`meta[name=${name}]`)?.content ?? "";

export const hasLegalPage = () => fact("legal") === "true";

/** The page as others open it. For a host who has opened localhost, the server names its address on the network. */
export const sharedPage = () => (fact("invite-url").startsWith("http") ? fact("invite-url") : location.href);
