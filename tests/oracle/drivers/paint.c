// Writes one picture to standard output, in the format that the argument names.
// The test puts stb_image_write.h in front of this file.
#include <stdio.h>
#include <string.h>

// Odd sizes, so that rows need padding and JPEG's last blocks are only partly filled.
enum { width = 67, height = 45, channels = 3, samples = width * height * channels };

static void put(void *file, void *bytes, int size) {
  fwrite(bytes, 1, size, file);
}

int main(int count, char **words) {
  static unsigned char pixels[samples];
  static float light[samples];
  unsigned noise = 1;
  for (int at = 0; at < samples; at++) {
    int x = at / channels % width, y = at / channels / width;
    noise = noise * 1103515245 + 12345;
    // A flat band, a gradient, a curve and noise suit different filters and codes.
    pixels[at] = y < 8 ? 200 : y < 20 ? 3 * x + at % channels : y < 36 ? x * y : noise >> 16;
    light[at] = pixels[at] / 255.0f;
  }

  const char *format = count > 1 ? words[1] : "raw";
  if (strcmp(format, "png") == 0)
    return !stbi_write_png_to_func(put, stdout, width, height, channels, pixels, 0);
  if (strcmp(format, "bmp") == 0)
    return !stbi_write_bmp_to_func(put, stdout, width, height, channels, pixels);
  if (strcmp(format, "tga") == 0)
    return !stbi_write_tga_to_func(put, stdout, width, height, channels, pixels);
  if (strcmp(format, "jpg") == 0)
    return !stbi_write_jpg_to_func(put, stdout, width, height, channels, pixels, 80);
  if (strcmp(format, "hdr") == 0)
    return !stbi_write_hdr_to_func(put, stdout, width, height, channels, light);
  put(stdout, pixels, samples);
  return 0;
}
