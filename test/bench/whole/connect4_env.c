/* Connect Four as a batch of environments, written by hand, with the observations and masks of relc's `Batch`. */
#include <stdint.h>
#include <string.h>

enum { kRows = 6, kColumns = 7, kSquares = kRows * kColumns, kFeatures = 3 * kSquares + 2 + 3 + 2 };

typedef struct {
  uint8_t board[kRows][kColumns], turn, discs;
} Game;

static int run(const Game* game, int row, int column, int down, int right) {
  int length = 0;
  while (row += down, column += right, row >= 0 && row < kRows && column >= 0 && column < kColumns) {
    if (game->board[row][column] != game->turn + 1) break;
    ++length;
  }
  return length;
}

static int drop_wins(Game* game, int column) {
  static const int kLines[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
  int row = kRows - 1;
  while (game->board[row][column] != 0) --row;
  game->board[row][column] = (uint8_t)(game->turn + 1);
  for (int line = 0; line < 4; ++line) {
    const int down = kLines[line][0], right = kLines[line][1];
    if (run(game, row, column, down, right) + run(game, row, column, -down, -right) >= 3) return 1;
  }
  return 0;
}

void step(Game* games, int count, const int64_t* actions, float* observations, uint8_t* masks, float* rewards,
          uint8_t* done) {
  for (Game* game = games; game != games + count; ++game, observations += kFeatures, masks += kColumns, rewards += 2) {
    const int wins = drop_wins(game, (int)*actions++);
    rewards[game->turn] = (float)wins;
    rewards[1 - game->turn] = (float)-wins;
    game->turn ^= 1;
    if ((*done++ = wins || ++game->discs == kSquares)) memset(game, 0, sizeof *game);
    memset(observations, 0, kFeatures * sizeof(float));
    for (int square = 0; square < kSquares; ++square)
      observations[3 * square + game->board[square / kColumns][square % kColumns]] = 1;
    observations[3 * kSquares + game->turn] = observations[3 * kSquares + 2] = 1;
    observations[kFeatures - 2 + game->turn] = 1;
    for (int column = 0; column < kColumns; ++column) masks[column] = game->board[0][column] == 0;
  }
}
