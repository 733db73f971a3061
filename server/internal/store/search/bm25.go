package search

import "math"

const (
	// saturation and lengthBias are BM25's k1 and b, at their customary values.
	saturation = 1.2
	lengthBias = 0.75
	// headlineWeight is how many words of text one word of a headline counts for.
	headlineWeight = 3
)

// Rarity is the inverse document frequency of something that is in so many of all the documents. It is above zero.
func Rarity(having, all int) float64 {
	return math.Log(1 + (float64(max(all-having, 0))+0.5)/(float64(having)+0.5))
}

// Weigh makes one count of the words in a headline and those in a text.
func Weigh(inHeadline, inText uint32) float64 {
	return headlineWeight*float64(inHeadline) + float64(inText)
}

// BM25 is what one phrase adds to the score of a document. The length is relative to the mean.
func BM25(rarity, count, length float64) float64 {
	return rarity * count * (saturation + 1) / (count + saturation*(1-lengthBias+lengthBias*length))
}
