package metadata

import (
	"slices"
	"strings"

	"github.com/furrow/furrow/plugins/internal/extract/textutil"
)

// Types are the things that a page's markup says it is. Many sites say several, or the same of every page.
type Types uint16

// The types of page.
const (
	TypePost Types = 1 << iota
	TypeListing
	TypeProduct
	TypeThread
	// TypeStatic is a page outside the stream of posts, such as one about the site.
	TypeStatic
	TypeAttachment
)

// schemaType reads the name of a schema.org type.
func schemaType(name string) Types {
	switch name {
	case "DiscussionForumPosting", "QAPage":
		return TypeThread
	case "Product", "ProductGroup", "ItemPage", "Vehicle", "Car", "RealEstateListing", "JobPosting":
		return TypeProduct
	case "CollectionPage", "SearchResultsPage", "ProfilePage", "OfferCatalog":
		return TypeListing
	case "AboutPage", "ContactPage", "CheckoutPage", "Service", "Course", "SoftwareApplication":
		return TypeStatic
	case "Report", "Recipe":
		return TypePost
	}
	if strings.HasSuffix(name, "Article") || strings.HasSuffix(name, "Posting") {
		return TypePost
	}
	return 0
}

// StructuredTypes gives the types of the page's outermost JSON-LD objects, or else those of its microdata.
func (m *Metadata) StructuredTypes() (types Types) {
	types = typesOf(m.Article) | typesOf(m.WebPage)
	if types&TypePost != 0 {
		return types // a product beside an article is what the article is about
	}
	types |= m.types
	if types != 0 {
		return types
	}
	posts := 0
	for _, name := range m.doc.ItemTypes {
		if schemaType(name) == TypePost {
			posts++
		}
		types |= schemaType(name)
	}
	if posts > 2 { // they are teasers
		types &^= TypePost
	}
	return types
}

func typesOf(value any) (types Types) {
	for _, item := range ListOf(value) {
		o, _ := item.(Object)
		for _, name := range StringsIn(o["@type"]) {
			types |= schemaType(name[strings.LastIndexByte(name, '/')+1:])
		}
		types |= typesOf(o["@graph"])
	}
	return types
}

// TemplateType reads the classes by which WordPress, Ghost, Drupal, Shopify and Magento name a page's template.
func (m *Metadata) TemplateType(headline int) Types {
	classes := strings.Fields(m.doc.BodyClass)
	has := func(names ...string) bool {
		return slices.ContainsFunc(classes, func(class string) bool { return slices.Contains(names, class) })
	}
	hasPrefix := func(prefixes ...string) bool {
		return slices.ContainsFunc(classes, func(class string) bool {
			return textutil.HasAnyPrefix(class, prefixes...)
		})
	}
	switch {
	case textutil.HasAnyPrefix(m.Tag("generator"), "Discourse", "vBulletin", "phpBB", "MyBB", "XenForo"):
		return TypeThread
	case has("single-attachment") || hasPrefix("attachmentid-"):
		return TypeAttachment
	case has("single-product", "template-product", "catalog-product-view"):
		return TypeProduct
	case has("single-topic", "single-forum"):
		return TypeThread
	case has("single-post", "post-template", "template-article", "page-node-type-article", "node-type-article"):
		return TypePost
	case has("single") && hasPrefix("postid-"):
		return 0 // a type of the site's own, which may be a news item or a member of staff
	case has("archive") && (has("category", "tag", "author", "date", "post-type-archive") || hasPrefix("tax-")),
		has("blog") && has("home", "paged"), has("search-results"),
		has("home-template", "tag-template", "author-template"),
		has("path-taxonomy", "template-collection", "catalog-category-view"):
		return TypeListing
	case hasPrefix("page-id-"), has("page-template", "template-page"):
		return TypeStatic
	}
	return m.entryType(headline)
}

// entryType reads the classes that WordPress gives the box around a post, in a theme that gives the body none.
func (m *Metadata) entryType(headline int) Types {
	if headline < 0 {
		return 0
	}
	for up := m.doc.Blocks[headline].Holder; up != 0; up = m.doc.Elements[up].Parent {
		switch class := m.doc.Elements[up].Class; {
		case strings.Contains(class, " type-attachment "):
			return TypeAttachment
		case strings.Contains(class, " type-page "):
			return TypeStatic
		}
	}
	return 0
}

// OpenGraphType is the page's Open Graph type.
func (m *Metadata) OpenGraphType() Types {
	switch name := strings.ToLower(m.Tag("og:type")); {
	case name == "article":
		return TypePost
	case name == "product.group":
		return TypeListing
	case strings.Contains(name, "product"):
		return TypeProduct
	}
	return 0
}
