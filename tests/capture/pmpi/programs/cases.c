#include "cases.h"

#include <string.h>

int rank;
int ranks;
char** arguments;
int out[4096];
int in[4096];

static struct {
  const char* name;
  void (*run)(void);
  int thread_level;
} cases[64];
static int case_count;

void add_case(const char* name, void (*run)(void), int thread_level) {
  cases[case_count].name = name;
  cases[case_count].run = run;
  cases[case_count++].thread_level = thread_level;
}

void compute(double seconds) {
  for (const double end = MPI_Wtime() + seconds; MPI_Wtime() < end;) {
  }
}

int main(int argc, char** argv) {
  arguments = argv;
  for (int i = 0; i < case_count && argc > 1; ++i) {
    if (strcmp(cases[i].name, argv[1]) != 0) {
      continue;
    }
    int provided = 0;
    if (cases[i].thread_level == MPI_THREAD_SINGLE) {
      MPI_Init(&argc, &argv);
    } else {
      MPI_Init_thread(&argc, &argv, cases[i].thread_level, &provided);
    }
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    cases[i].run();
    return MPI_Finalize();
  }
  fputs("no such case\n", stderr);
  return 2;
}
