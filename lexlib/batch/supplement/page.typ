// Sets the elements of the HTML page, which arrive in body.json as [tag, attributes, children].

#let sans = ("DejaVu Sans",)
#set document(title: sys.inputs.title, date: none)
#set page(paper: "a4", margin: (x: 22mm, y: 22mm), numbering: "1")
#set text(font: ("Libertinus Serif", "DejaVu Serif", ..sans), size: 10.5pt, lang: "en", region: "gb")
#set par(justify: true, leading: 0.6em, spacing: 0.95em)
#set list(spacing: 0.7em)
#show heading: set par(justify: false)
#show heading: set block(above: 1.5em, below: 0.8em)
#show raw: set text(font: "DejaVu Sans Mono", size: 1em)
#show link: set text(fill: rgb("#0072B2"))

#let named(nodes, ..tags) = nodes.filter(node => type(node) == array and node.at(0) in tags.pos())

#let rows(node) = if node.at(0) == "tr" {
  (named(node.at(2), "th", "td"),)
} else {
  named(node.at(2), "thead", "tbody", "tr").map(rows).sum(default: ())
}

// Rules above, under the header and below.
#let ruled(node, draw) = {
  let (header, ..body) = rows(node)
  let claims = node.at(1).at("class", default: "") == "claims"
  let side(cell) = if cell.at(1).at("class", default: "") == "r" { right } else { left }
  set text(size: 8.5pt, hyphenate: false, ligatures: false)
  set par(justify: false, leading: 0.45em)
  let made = table(
    columns: if claims { (auto, 2.6fr, 1.5fr, 2.4fr, 1.7fr, 1.2fr) } else { header.len() },
    align: header.map(side),
    stroke: (_, y) => if claims and y > 1 { (top: 0.3pt + luma(200)) },
    inset: (x: 4pt, y: 3pt),
    table.header(table.hline(stroke: 0.8pt), ..header.map(draw), table.hline(stroke: 0.4pt)),
    ..body.map(row => row.map(draw)).flatten(),
    table.hline(stroke: 0.8pt),
  )
  block(above: 0.8em, below: 0.9em, made)
}

#let picture(attributes) = if "svg" in attributes {
  let drawn(width) = image(bytes(attributes.svg), format: "svg", width: width, alt: attributes.alt)
  let (width, depth) = ("data-width", "data-depth").map(key => float(attributes.at(key)) * 0.95em)
  context box(baseline: depth, drawn(calc.min(width.to-absolute(), 166mm)))
} else {
  let width = calc.min(float(attributes.data-inches) * 1in, 166mm)
  let drawn = image(attributes.data-file, width: width, alt: attributes.alt)
  context align(center, if measure(drawn).height < 215mm { drawn } else {
    image(attributes.data-file, height: 215mm, alt: attributes.alt)
  })
}

#let draw(node) = {
  if type(node) == str { return if node == " " [ ] else { node } }
  let (tag, attributes, children) = node
  let class = attributes.at("class", default: "")
  if tag == "table" { return ruled(node, draw) }
  if tag == "img" { return picture(attributes) }
  if tag == "ul" { return list(..named(children, "li").map(draw)) }
  if tag == "ol" {
    return enum(start: int(attributes.at("start", default: 1)), ..named(children, "li").map(draw))
  }
  let body = [#children.map(draw).join()]
  if tag == "h1" { pagebreak(weak: true) }
  if tag.match(regex("^h\d$")) != none { heading(level: int(tag.at(1)), body) }
  else if class == "note" { block(above: 0.7em, text(size: 8.5pt, par(justify: false, leading: 0.5em, body))) }
  else if class == "display" { block(width: 100%, align(center, body)) }
  else if tag == "p" { parbreak() + body + parbreak() }
  else if tag in ("b", "strong", "th") { strong(body) }
  else if tag == "em" { emph(body) }
  else if tag == "code" { text(font: "DejaVu Sans Mono", size: 0.8em, hyphenate: false, body) }
  else if tag == "pre" { block(par(justify: false, text(font: "DejaVu Sans Mono", size: 0.9em, body))) }
  else if tag == "a" { link(attributes.href, body) }
  else if tag == "br" { linebreak() }
  else if tag == "blockquote" { pad(left: 1.5em, body) }
  else if tag == "figcaption" { block(sticky: true, text(size: 9.5pt, hyphenate: false, body)) }
  else if tag == "figure" { block(width: 100%, breakable: class == "long", spacing: 1.6em, body) }
  else { body }
}

#text(size: 20pt, weight: "bold", sys.inputs.title)

#let (_, _, nodes) = json("body.json")
#let first = nodes.position(node => type(node) == array and node.at(0) == "h1")
#show outline.entry.where(level: 1): set block(above: 1em)
#show outline.entry.where(level: 1): strong
#[
  #set heading(outlined: false)
  #nodes.slice(0, first).map(draw).join()
  #if named(nodes, "h1").len() > 2 { pagebreak() }
  #heading(level: 2)[Contents]
]
#outline(title: none, depth: 2)
#nodes.slice(first).map(draw).join()
