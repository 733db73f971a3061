package render

// stayScript runs before the page's own. It keeps the page from leaving, and notes where it would have gone.
const stayScript = `
var exits = [];
if (self === top) navigation.addEventListener("navigate", event => {
	if (event.destination.sameDocument) return;
	event.preventDefault();
	if (event.downloadRequest === null && exits.length < 100) exits.push(event.destination.url);
});`

// noPeersScript removes WebRTC and WebTransport. The flags stop them from sending, but not from opening sockets.
const noPeersScript = `delete self.RTCPeerConnection; delete self.webkitRTCPeerConnection; delete self.WebTransport`

// pollScript waits for a frame, since scroll handlers and observers run only
// then. Its digest leaves out the text's digits, so that a clock is no change.
const pollScript = `
new Promise(done => { requestAnimationFrame(() => setTimeout(done)); setTimeout(done, 1000) }).then(() => {
	const text = document.body?.innerText ?? "";
	let digest = 0;
	const shown = text.replace(/\d/g, "") + [...document.links].map(a => a.href);
	for (const c of shown) digest = digest * 31 + c.codePointAt(0) | 0;
	return {digest, text: text.length, parsed: document.readyState !== "loading", left: exits.length > 0};
})`

const snapshotScript = `({
	url: location.href,
	html: ("<!DOCTYPE html>" + (document.documentElement?.outerHTML ?? "")).slice(0, %d).toWellFormed(),
})`

// surveyScript lists the links, and what can be clicked but is no ordinary
// link. It leaves out whatever submits a form or stands in one that takes personal data.
const surveyScript = `{
const link = 'a[href]:not([href=""], [href="#"], [href^="#/"], [href^="#!"], [href^="javascript:"])';
const pointer = e => e && getComputedStyle(e).cursor === "pointer";
const label = e => e.innerText || e.ariaLabel || e.title || e.value || "";
const words = e => label(e).trim().replace(/\s+/g, " ").slice(0, 120).toWellFormed();
const around = e => {
	let p = e;
	while (p.parentElement && p.textContent.trim() === e.textContent.trim()) p = p.parentElement;
	return p;
};
const clickable = "a, button, [type=button], [onclick], [role=link], [role=button], [role=tab]";
const field = "label, select, textarea, input:not([type=button]), :disabled";
const submitter = "form [type=submit], form button:not([type=button]), [form]";
var controls = [...document.querySelectorAll("body *")].filter(e =>
	e.click && e.checkVisibility({visibilityProperty: true}) &&
	(e.matches(clickable) || pointer(e) && !pointer(e.parentElement)) &&
	!e.closest([link, field, submitter].join(", ")) &&
	!e.closest("form")?.querySelector("[type=password], [type=email], textarea") && !e.querySelector(link)
).slice(0, 2000);
({
	url: location.href,
	exits: exits.splice(0),
	links: [...document.links].slice(0, 20000).map(a => a.href),
	controls: controls.map(e => ({
		label: words(e),
		around: words(around(e)),
		names: [e.id, e.className, e.ariaLabel, e.getAttribute("href")].join(" ").slice(0, 200).toWellFormed(),
		button: e.matches("button, input, [role=button]"),
	})),
})}`

const clickScript = `controls[%d].click()`

// scrollScript moves the page and its scrolling boxes by less than their
// height, so that a list which draws only what is in view shows every item.
const scrollScript = `
[document.scrollingElement, ...document.querySelectorAll("body, body *")].filter((e, i) => {
	if (!e || e.scrollHeight <= e.clientHeight || i && !/auto|scroll/.test(getComputedStyle(e).overflowY)) return false;
	const from = e.scrollTop;
	e.scrollBy({top: e.clientHeight * 0.9, behavior: "instant"});
	return e.scrollTop > from;
}).length > 0`
