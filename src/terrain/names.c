/* An island's name, from its seed: a first part and a last, in a tongue that suits its kind. */
#include "base/hash.h"
#include "terrain/salts.h"
#include "terrain/terrain.h"

#include <stdio.h>
#include <string.h>

/* Each is words that end in a space. In a form, the name goes at the '%'. */
typedef struct tongue {
    const char *firsts, *middles, *lasts, *forms;
} tongue;

static const tongue NORTHERN = {
    "Ard Bal Brae Cairn Col Dun Eil Fen Glen Inver Kil Lorn Mor Ross Skel Strath Tarn Ul ",
    "  a en i o ", "ay dale more ness ra rick say shay wick tyre van ",
    "% % Isle_of_% Great_% Little_% "};
static const tongue SOUTHERN = {
    "A Fa Ha Ka Ki La Ma Mo Na Ra Ta Ti Tu Va ", "hi ki la lo na ni ra ri ta va ",
    "hoa kai lani lua moa nui rea roa tea vai ", "% % %_Island Motu_% "};
static const tongue CORAL = {"Ba Bi Fu Ke Li Ma Na Nu Pu Ro Ta Wo ", "ka ki la ma na nu ro ta ",
                             "fu kini lap mea nga no puka tiki tu ",
                             "%_Atoll %_Atoll %_Reef %_Cays "};
static const tongue FIERY = {"Ash Bra Cal Ebra Fo Ig Kra Lan Pi Stro Tene Vol ", " ga lo ni ra za ",
                             "dera go ka mbo na rote tau via ", "% Mount_% %_Peak Isla_% "};
static const tongue ARID = {"Al Az Dah Ha Ja Ka Ma Qa Sa So Ta Za ", "ba da ha ma ra si za ",
                            "har kar lak mir qat rah shan tra zir ", "% % %_Rock %_Sands "};
static const tongue POLAR = {
    "Bjorn Dag Frost Graa Hval Is Jot Kald Kvit Nord Ravn Rim Sel Sne Stor Sval Ulv Vind ",
    "  e s a ", "berg bukt dal fjell hamn heim holm land nes oya skar sund tind vik ",
    "% % % Cape_% "};

static const tongue *tongue_of(islet_terrain_kind kind) {
    static const tongue *const tongues[TERRAIN_KINDS] = {[ISLET_TERRAIN_TROPICAL] = &SOUTHERN,
                                                         [ISLET_TERRAIN_ATOLL] = &CORAL,
                                                         [ISLET_TERRAIN_VOLCANO] = &FIERY,
                                                         [ISLET_TERRAIN_DESERT] = &ARID,
                                                         [ISLET_TERRAIN_ARCTIC] = &POLAR};
    return (unsigned)kind < TERRAIN_KINDS && tongues[kind] ? tongues[kind] : &NORTHERN;
}

/* Returns one of the words, which may be empty, and its length. */
static const char *pick(const char *words, uint32_t chance, int *length) {
    uint32_t count = 1;
    for (const char *at = words; at[1]; at++)
        count += *at == ' ';
    for (chance %= count; chance > 0; chance--)
        words = strchr(words, ' ') + 1;
    *length = (int)strcspn(words, " ");
    return words;
}

islet_name islet_terrain_name(const islet_terrain_desc *desc) {
    const tongue *own = tongue_of(desc->kind);
    const char *lists[] = {own->firsts, own->middles, own->lasts, own->forms}, *parts[4];
    int lengths[4];
    for (int i = 0; i < 4; i++)
        parts[i] = pick(lists[i], hash_at(desc->seed, SALT_NAME, i, 0), &lengths[i]);
    int before = (int)strcspn(parts[3], "%");
    islet_name name;
    snprintf(name.text, sizeof name.text, "%.*s%.*s%.*s%.*s%.*s", before, parts[3], lengths[0],
             parts[0], lengths[1], parts[1], lengths[2], parts[2], lengths[3] - before - 1,
             parts[3] + before + 1);
    for (char *gap = name.text; (gap = strchr(gap, '_'));)
        *gap = ' ';
    return name;
}

islet_name terrain_name_of(const islet_world *world) {
    islet_terrain_desc desc;
    bool has_one = world->code[0] && islet_terrain_parse(world->code, &desc, NULL) &&
                   terrain_has_ground(desc.kind);
    return has_one ? islet_terrain_name(&desc) : (islet_name){0};
}
