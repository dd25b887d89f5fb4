// Preloaded, this reports the steps by which a file reaches the disk. With SPY_KILLS, the first is fatal.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int fsync(int descriptor) {
  if (getenv("SPY_KILLS") != NULL) raise(SIGKILL);
  struct stat file;
  if (fstat(descriptor, &file) != 0) return -1;
  if (S_ISDIR(file.st_mode)) {
    fprintf(stderr, "sync the folder\n");
  } else {
    fprintf(stderr, "sync a file of mode %o\n", file.st_mode & 0777);
  }
  return 0;
}

int rename(const char* from, const char* to) {
  fprintf(stderr, "rename to %s\n", to);
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
