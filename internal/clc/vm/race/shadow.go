package race

import "encoding/binary"

const (
	pageShift = 12
	pageSize  = 1 << pageShift // bytes of memory
	wordSize  = 4
)

// A Shadow holds the stamps of one memory for one launch. It takes room only
// for the pages that are touched: twice their size while every access is of
// whole words, and otherwise 3 to 8 bytes for each byte, as the launch's stamps need.
type Shadow struct {
	words []*wordPage
	bytes []*bytePage
}

type wordPage [pageSize / wordSize]Stamp

// A bytePage packs the low width bytes of a stamp for each byte of memory.
type bytePage struct {
	width int
	cells []byte
}

// Cover prepares an empty shadow for size bytes of memory.
func (s *Shadow) Cover(size int) {
	if pages := size>>pageShift + 1; pages > len(s.words) {
		s.words, s.bytes = make([]*wordPage, pages), make([]*bytePage, pages)
	}
}

// A cell is the place of one stamp: that of the word or byte at offset.
type cell struct {
	shadow *Shadow
	offset int
}

func (c cell) set(s Stamp) {
	if words := c.shadow.words[c.offset>>pageShift]; words != nil {
		words[c.offset%pageSize/wordSize] = s
		return
	}
	c.shadow.bytes[c.offset>>pageShift].set(c.offset%pageSize, s)
}

// window returns eight bytes that hold cell i, and the cell's place in them.
func (p *bytePage) window(i int) (window []byte, shift int, mask Stamp) {
	start := min(i*p.width, len(p.cells)-8)
	return p.cells[start:], 8 * (i*p.width - start) & 63, ^Stamp(0) >> ((64 - 8*p.width) & 63)
}

func (p *bytePage) get(i int) Stamp {
	window, shift, mask := p.window(i)
	return Stamp(binary.LittleEndian.Uint64(window)) >> shift & mask
}

func (p *bytePage) set(i int, s Stamp) {
	window, shift, mask := p.window(i)
	others := Stamp(binary.LittleEndian.Uint64(window)) &^ (mask << shift)
	binary.LittleEndian.PutUint64(window, uint64(others|s<<shift))
}

// pool lends pages to shadows for a launch.
type pool struct {
	lent      []cell // the start of each page
	freeWords []*wordPage
	freeBytes []*bytePage
}

func (p *pool) wordPage() *wordPage {
	last := len(p.freeWords) - 1
	if last < 0 {
		return new(wordPage)
	}
	page := p.freeWords[last]
	p.freeWords = p.freeWords[:last]
	*page = wordPage{}
	return page
}

func (p *pool) bytePage(width int) *bytePage {
	if last := len(p.freeBytes) - 1; last >= 0 {
		page := p.freeBytes[last]
		p.freeBytes[last], p.freeBytes = nil, p.freeBytes[:last]
		if cap(page.cells) >= width*pageSize {
			page.width, page.cells = width, page.cells[:width*pageSize]
			clear(page.cells)
			return page
		}
	}
	return &bytePage{width, make([]byte, width*pageSize)}
}

func (p *pool) reclaimPages() {
	for _, c := range p.lent {
		words, bytes := &c.shadow.words[c.offset>>pageShift], &c.shadow.bytes[c.offset>>pageShift]
		if *words != nil {
			p.freeWords = append(p.freeWords, *words)
		} else {
			p.freeBytes = append(p.freeBytes, *bytes)
		}
		*words, *bytes = nil, nil
	}
	p.lent = p.lent[:0]
}

// prepare gives the page of c its cells, and returns their size. That is a
// word until some access to the page is not of whole words.
func (d *Detector) prepare(c cell, whole bool) (cellSize int) {
	page := c.offset >> pageShift
	words := c.shadow.words[page]
	switch {
	case c.shadow.bytes[page] != nil:
		return 1
	case words == nil:
		d.lent = append(d.lent, c)
	case whole:
		return wordSize
	}
	if whole {
		c.shadow.words[page] = d.wordPage()
		return wordSize
	}
	c.shadow.words[page], c.shadow.bytes[page] = nil, d.bytePage(d.byteWidth)
	if words != nil {
		d.split(words, cell{c.shadow, page << pageShift})
	}
	return 1
}

// split gives each byte of the page at start the stamps of its word.
func (d *Detector) split(words *wordPage, start cell) {
	for i, s := range words {
		var stamps list
		if s != 0 {
			stamps = d.take(s)
		}
		for j := 0; j < wordSize && s != 0; j++ {
			d.put(cell{start.shadow, start.offset + i*wordSize + j}, 0, &stamps)
		}
	}
	d.freeWords = append(d.freeWords, words)
}
