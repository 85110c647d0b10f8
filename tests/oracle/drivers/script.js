// Visits many parts of the interpreter, and prints nothing that depends on the time or on addresses.
var composite = [], primes = [];
for (var n = 2; n < 1000; n++) {
  if (composite[n]) continue;
  primes.push(n);
  for (var multiple = n * n; multiple < 1000; multiple += n) composite[multiple] = true;
}
print("primes", primes.length);

var shuffled = primes.map(function (p) { return p * 7919 % 1009; });
shuffled.sort(function (a, b) { return a - b; });
print(shuffled.slice(0, 12), shuffled.lastIndexOf(shuffled[40]), shuffled.reverse().splice(3, 4));
print(primes.reduceRight(function (hash, p) { return (hash * 31 + p) % 1000003; }));

var words = "Every block dominates itself, größer oder kleiner".split(/[ ,]+/);
print(words.join("|").toUpperCase(), encodeURIComponent(words[4]), words[2].lastIndexOf("n"));
print("a1b22c333".replace(/([a-z])(\d+)/g, function (all, letter, digits) {
  return digits.length + letter;
}));

var tree = {name: "root\n", children: [{depth: 1.5e-7}, null, [true, -0.25, 1e21]]};
print(JSON.stringify(JSON.parse(JSON.stringify(tree)), null, 1));
print(Math.PI.toFixed(12), (255.5).toString(16), parseFloat("6.02e23"), parseInt("zz", 36));
print(new Date(Date.UTC(2000, 1, 29, 12)).toISOString(), Date.parse("1999-12-31T23:59:59Z"));

var bytes = new Uint8Array(primes.slice(0, 40));
print(Duktape.enc("hex", bytes), Duktape.enc("base64", bytes));
print(new DataView(bytes.buffer).getUint32(5), new Float64Array(bytes)[39]);

function descend(depth) {
  try {
    if (depth === 0) throw new RangeError("bottom");
    descend(depth - 1);
  } finally {
    print("leaving", depth);
  }
}
try { descend(3); } catch (error) { print(error.name, error.message); }
try { eval("var = 1"); } catch (error) { print(error.name); }

var squares = new Duktape.Thread(function (k) {
  for (;; k++) Duktape.Thread.yield(k * k);
});
for (var turn = 0; turn < 3; turn++) print(Duktape.Thread.resume(squares, 5));

for (var round = 0; round < 2000; round++) {
  var ring = {label: "ring " + round};
  ring.next = ring;
}
Duktape.gc();
print("done");
