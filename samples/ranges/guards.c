// Each test that control has passed makes a range smaller.
int grade(int score) {
  if (score < 0)
    return 0;
  if (score > 100)
    score = 100;
  int tens = score / 10;
  return tens > 10 ? -1 : tens;
}
