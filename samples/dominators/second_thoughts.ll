; A cycle with two ways in: the first round guesses wrong.
define void @second_thoughts(i1 %p, i1 %q) {
entry:
  br i1 %p, label %left, label %right
left:
  br label %a
right:
  br label %b
a:
  br i1 %q, label %b, label %done
b:
  br label %a
done:
  ret void
}
