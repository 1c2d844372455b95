// Five small jobs in ECMAScript 5, each of which gives a line. Nothing here may throw.

// Regular expressions, an object as a map, and sorting with a callback.
function commonestWords(text) {
  var counts = Object.create(null);
  text.match(/[a-z]+/g).forEach(function (word) {
    counts[word] = (counts[word] || 0) + 1;
  });
  return Object.keys(counts)
    .sort(function (a, b) { return counts[b] - counts[a] || (a < b ? -1 : +(a > b)); })
    .slice(0, 10)
    .map(function (word) { return word.toUpperCase() + "=" + counts[word]; })
    .join(" ");
}

// JSON in both directions, and closures.
function takings(orders) {
  return JSON.stringify(orders.map(function (order) {
    return order.items
      .filter(function (item) { return item.count > 1; })
      .reduce(function (sum, item) { return sum + item.count * item.price; }, 0);
  }));
}

// Constructors, methods, recursion and garbage: each insertion copies its path.
function Tree(left, key, right) {
  this.left = left;
  this.key = key;
  this.right = right;
}

Tree.prototype.insert = function (key) {
  var side = key < this.key ? this.left : this.right;
  var grown = side ? side.insert(key) : new Tree(null, key, null);
  return key < this.key ? new Tree(grown, this.key, this.right) : new Tree(this.left, this.key, grown);
};

Tree.prototype.pathLength = function (depth) {
  return depth + (this.left ? this.left.pathLength(depth + 1) : 0) +
    (this.right ? this.right.pathLength(depth + 1) : 0);
};

function treeShape(keys) {
  return keys
    .reduce(function (tree, key) { return tree.insert(key); }, new Tree(null, 5000, null))
    .pathLength(0);
}

// Doubles and properties: a planet that circles a sun.
function orbit(steps) {
  var planet = { x: 1, y: 0, vx: 0, vy: 1.1 };
  for (var i = 0; i < steps; i++) {
    var square = planet.x * planet.x + planet.y * planet.y;
    var pull = 0.01 / (square * Math.sqrt(square));
    planet.vx -= planet.x * pull;
    planet.vy -= planet.y * pull;
    planet.x += planet.vx * 0.01;
    planet.y += planet.vy * 0.01;
  }
  return Math.floor(planet.x * 1e9) + " " + Math.floor(planet.y * 1e9);
}

// Integers, arrays and characters: the longest common subsequence.
function overlap(a, b) {
  var row = new Uint16Array(b.length + 1);
  for (var i = 0; i < a.length; i++) {
    for (var j = 0, corner = 0, code = a.charCodeAt(i); j < b.length; j++) {
      var above = row[j + 1];
      row[j + 1] = code === b.charCodeAt(j) ? corner + 1 : above > row[j] ? above : row[j];
      corner = above;
    }
  }
  return row[b.length];
}

function main(json) {
  var job = JSON.parse(json);
  return [
    commonestWords(job.text),
    takings(job.orders),
    treeShape(job.keys),
    orbit(job.steps),
    overlap(job.text.slice(0, job.letters), job.text.slice(-job.letters)),
  ].join("\n");
}
