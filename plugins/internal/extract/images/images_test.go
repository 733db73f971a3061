package images_test

import (
	"testing"

	"github.com/furrow/furrow/plugins/internal/extract"
	. "github.com/furrow/furrow/plugins/internal/extract/extracttest"
	"github.com/furrow/furrow/plugins/internal/topic"
	"github.com/furrow/furrow/plugins/sdk"
)

const pictures = "https://www.fieldpost.test/news/"

func imagesIn(t *testing.T, markup string) []sdk.Image {
	t.Helper()
	return Read(t, "<article>"+H1+"<p>"+First+"</p>"+markup+"<p>"+Second+"</p></article>").Images
}

func TestImagesAreListedWithoutMarkdown(t *testing.T) {
	source := sdk.Source{URL: StoryURL, HTML: []byte(H1 + `<img src="a.jpg" alt="Oats">` + Prose)}
	page, err := extract.New(&topic.Topic{}).Extract(t.Context(), source)
	Equal(t, "error", err, nil)
	Equal(t, "images", page.Images, []sdk.Image{{URL: pictures + "a.jpg", Alt: "Oats"}})
}

func TestLazyImagesGiveTheirRealAddress(t *testing.T) {
	for _, markup := range []string{
		`<img src="data:image/gif;base64,R0" data-src="a.jpg">`,
		`<img src="/grey.gif" data-big-src="./a.jpg">`,
		`<img src="/placeholder.png" srcset="small.jpg 300w, a.jpg 1200w">`,
		`<img data-srcset="small.jpg 1x, a.jpg 2x">`,
		`<picture><source srcset="a.avif"> <source srcset="a.jpg"> <img></picture>`,
		`<img src="/blank.gif"><noscript><img src="a.jpg"></noscript>`,
		`<img data-src="a.jpg"><noscript><img src="a-600.jpg"></noscript>`,
		`<img src="a.jpg"><img src="/news/a.jpg">`,
	} {
		Equal(t, markup, imagesIn(t, markup), []sdk.Image{{URL: pictures + "a.jpg"}})
	}
}

func TestImagesHaveTheirCaptions(t *testing.T) {
	const img = `<img src="a.jpg" alt="A combine">`
	for _, markup := range []string{
		`<figure><a href="big.jpg">` + img + `</a><figcaption>The last field</figcaption></figure>`,
		`<figure><figcaption>The last field</figcaption>` + img + `</figure>`,
		`<figure>` + img + `<button>Enlarge</button><figcaption><b class="sr-only">Caption:</b> The last field</figcaption></figure>`,
		`<div class="wp-caption">` + img + `<p class="wp-caption-text">The last field</p></div>`,
		`<div>` + img + `<p>The last field</p></div>`,
		`<p>` + img + `</p><p class="caption">The last field</p>`,
	} {
		Equal(t, markup, imagesIn(t, markup), []sdk.Image{{URL: pictures + "a.jpg", Caption: "The last field", Alt: "A combine"}})
	}
}

func TestCaptionGoesToItsOwnImage(t *testing.T) {
	Equal(t, "gallery", imagesIn(t, `<figure class="gallery"><figure><img src="a.jpg"></figure>
		<figure><img src="new-logo.png"><figcaption>The mill's new logo</figcaption></figure></figure>`),
		[]sdk.Image{{URL: pictures + "a.jpg"}, {URL: pictures + "new-logo.png", Caption: "The mill's new logo"}})
}

func TestIconsTrackersAndAdvertsAreNoImages(t *testing.T) {
	for _, markup := range []string{
		`<img src="a.png" width="24" height="24">`,
		`<img src="/share-icon.png">`,
		`<img src="/1f33e.png" class="emoji">`,
		`<img src="https://count.test/hit?page=7">`,
		`<img src="https://count.test/c.gif?page=7">`,
		`<noscript><img src="https://count.test/c.gif"></noscript>`,
		`<div class="ad-slot"><img src="a.jpg"></div>`,
		`<a href="https://shop.test/"><img src="a.jpg" width="300" height="250"></a>`,
		`<a href="https://shop.test/" rel="sponsored"><img src="a.jpg"></a>`,
		`<img src="a.jpg" alt="Advertisement">`,
		`<div><img src="a.jpg"><h3><a href="/barley">Barley prices fall for a third week</a></h3><p>Traders are worried.</p></div>`,
		`<img src="javascript:go('a.jpg')" alt="Oats"><img src="file:///a.jpg">`,
	} {
		Equal(t, markup, imagesIn(t, markup), nil)
	}
}

func TestImagesAroundTheStoryAreNotItsOwn(t *testing.T) {
	page := Read(t, `<div><img src="top.jpg"></div><main><img src="lead.jpg">`+H1+`<div>`+Prose+`<img src="last.jpg"></div></main>
		<div><img src="bottom.jpg"></div>`)
	Equal(t, "images", page.Images, []sdk.Image{{URL: pictures + "lead.jpg"}, {URL: pictures + "last.jpg"}})
}

func TestMarkdownShowsImagesInTheirPlaces(t *testing.T) {
	Equal(t, "figure", MarkdownOf(t, `<figure><img src="a.jpg" alt="A combine"><figcaption>The last field</figcaption></figure>`),
		Lines("![A combine]("+pictures+"a.jpg)", "", "*The last field*"))
	Equal(t, "list", MarkdownOf(t, `<ol><li>Cut <img src="a.jpg"><li>Bale</ol>`), Lines("1. Cut", "2. Bale", "", "![]("+pictures+"a.jpg)"))
}

func TestImagesWordsNeverBecomeMarkdown(t *testing.T) {
	Equal(t, "escaped", MarkdownOf(t, `<figure><img src="a.jpg?x=) <b>" alt="](x)
		# a"><figcaption>*&lt;script> [a](b)\</figcaption></figure>`),
		Lines(`![\](x) # a](`+pictures+`a.jpg?x=%29%20%3Cb%3E)`, "", `*\*\<script> \[a\](b)\\*`))
}

func TestThumbnail(t *testing.T) {
	const want = "https://www.fieldpost.test/news/oats.jpg"
	for _, markup := range []string{
		Meta("og:image", "oats.jpg"),
		JSONLD(`"image":[{"url":"//www.fieldpost.test/news/oats.jpg"}]`),
		Meta("og:image", "/site-logo.png") + `<img src="oats.jpg">`,
		`<img src="/t.gif" width="1" height="1"><img src="data:image/gif;base64,R0" data-src="oats.jpg">`,
		`<img src="/t.gif" style="display:none"><img src="/t.gif" style="width:1px;height:1px"><img src="oats.jpg">`,
		`<img srcset="oats.jpg 1200w,small.jpg 300w">`,
		`<img src="/blank.gif"><noscript><img src="oats.jpg"></noscript>`,
	} {
		Equal(t, markup, Read(t, H1+markup+Prose).Thumbnail, want)
	}
	Equal(t, "logo and pixel", Read(t, `<img src="/logo.png">`+Story+`<noscript><img src="/t?id=1" height="1" width="1"></noscript>`).Thumbnail, "")
}
