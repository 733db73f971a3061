package extract

import (
	"slices"
	"strings"
)

// pageTypes are the things that a page's markup says it is. Many sites say several, or the same of every page.
type pageTypes uint16

const (
	typePost pageTypes = 1 << iota
	typeListing
	typeProduct
	typeThread
	// typeStatic is a page outside the stream of posts, such as one about the site.
	typeStatic
	typeAttachment
)

// schemaType reads the name of a schema.org type.
func schemaType(name string) pageTypes {
	switch name {
	case "DiscussionForumPosting", "QAPage":
		return typeThread
	case "Product", "ProductGroup", "ItemPage", "Vehicle", "Car", "RealEstateListing", "JobPosting":
		return typeProduct
	case "CollectionPage", "SearchResultsPage", "ProfilePage", "OfferCatalog":
		return typeListing
	case "AboutPage", "ContactPage", "CheckoutPage", "Service", "Course", "SoftwareApplication":
		return typeStatic
	case "Report", "Recipe":
		return typePost
	}
	if strings.HasSuffix(name, "Article") || strings.HasSuffix(name, "Posting") {
		return typePost
	}
	return 0
}

// structuredTypes gives the types of the page's outermost JSON-LD objects, or else those of its microdata.
func (p *page) structuredTypes() (types pageTypes) {
	types = typesOf(p.meta.article) | typesOf(p.meta.webPage)
	if types&typePost != 0 {
		return types // a product beside an article is what the article is about
	}
	types |= p.meta.types
	if types != 0 {
		return types
	}
	posts := 0
	for _, name := range p.itemTypes {
		if schemaType(name) == typePost {
			posts++
		}
		types |= schemaType(name)
	}
	if posts > 2 { // they are teasers
		types &^= typePost
	}
	return types
}

func typesOf(value any) (types pageTypes) {
	for _, item := range listOf(value) {
		o, _ := item.(object)
		for _, name := range stringsIn(o["@type"]) {
			types |= schemaType(name[strings.LastIndexByte(name, '/')+1:])
		}
		types |= typesOf(o["@graph"])
	}
	return types
}

// templateTypes reads the classes by which WordPress, Ghost, Drupal, Shopify and Magento name a page's template.
func (p *page) templateTypes() (types pageTypes) {
	classes := strings.Fields(p.bodyClass)
	has := func(names ...string) bool {
		return slices.ContainsFunc(classes, func(class string) bool { return slices.Contains(names, class) })
	}
	hasPrefix := func(prefixes ...string) bool {
		return slices.ContainsFunc(classes, func(class string) bool { return hasAnyPrefix(class, prefixes...) })
	}
	switch {
	case hasAnyPrefix(p.meta.tag("generator"), "Discourse", "vBulletin", "phpBB", "MyBB", "XenForo"):
		return typeThread
	case has("single-attachment") || hasPrefix("attachmentid-"):
		return typeAttachment
	case has("single-product", "template-product", "catalog-product-view"):
		return typeProduct
	case has("single-topic", "single-forum"):
		return typeThread
	case has("single-post", "post-template", "template-article", "page-node-type-article", "node-type-article"):
		return typePost
	case has("single") && hasPrefix("postid-"):
		return 0 // a type of the site's own, which may be a news item or a member of staff
	case has("archive") && (has("category", "tag", "author", "date", "post-type-archive") || hasPrefix("tax-")),
		has("blog") && has("home", "paged"), has("search-results"),
		has("home-template", "tag-template", "author-template"),
		has("path-taxonomy", "template-collection", "catalog-category-view"):
		return typeListing
	case hasPrefix("page-id-"), has("page-template", "template-page"):
		return typeStatic
	}
	return p.entryType()
}

// entryType reads the classes that WordPress gives the box around a post, in a theme that gives the body none.
func (p *page) entryType() pageTypes {
	if p.headlineBlock < 0 {
		return 0
	}
	for up := p.blocks[p.headlineBlock].holder; up != 0; up = p.elements[up].parent {
		switch class := p.elements[up].class; {
		case strings.Contains(class, " type-attachment "):
			return typeAttachment
		case strings.Contains(class, " type-page "):
			return typeStatic
		}
	}
	return 0
}

// sharedType is the page's Open Graph type.
func (p *page) sharedType() pageTypes {
	switch name := strings.ToLower(p.meta.tag("og:type")); {
	case name == "article":
		return typePost
	case name == "product.group":
		return typeListing
	case strings.Contains(name, "product"):
		return typeProduct
	}
	return 0
}
