// Decodes the image on standard input and writes its pixels, with as many channels as the argument
// says. The test puts stb_image.h in front of this file.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
  static unsigned char file[1 << 20];
  int size = fread(file, 1, sizeof file, stdin);
  int wanted = count > 1 ? atoi(words[1]) : 3;
  int width, height, channels;
  unsigned char *pixels = stbi_load_from_memory(file, size, &width, &height, &channels, wanted);
  if (!pixels) {
    puts(stbi_failure_reason());
    return 1;
  }
  fwrite(pixels, wanted, width * height, stdout);
  stbi_image_free(pixels);
  return 0;
}
