// Package sketch lays out a chain's state graph, and draws each state as what it
// is: a matching on its graph, a table, a colouring. The result is a list of plain
// shapes, from which both the figures and the web page are painted.
package sketch
