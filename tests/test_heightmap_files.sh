#!/usr/bin/env bash
# The heightmap formats other than TIFF. GDAL, ImageMagick and OpenEXR's tools write one hill in
# each, and every one must give the world that a plain file of the same samples gives.
writer=$(realpath "$(dirname "$0")/programs/write_samples.py")
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/support/script.sh"

export GDAL_PAM_ENABLED=NO

# hill FILE WIDTH DEPTH CODE LOW HIGH: see write_samples.py.
hill() {
    python3 "$writer" "$@"
}

# Prints the hash and the range, and leaves the notes in stderr.txt.
world_of() {
    "$islet" info "$@" --json 2>stderr.txt | jq -c '[.hash, .elevation.min, .elevation.max]'
}

# is WORLD FILE OPTION...
is() {
    [[ $1 == '["'* && $(world_of "${@:2}") == "$1" ]]
}

# has JQ_TEST FILE OPTION...
has() {
    "$islet" info "${@:2}" --json 2>stderr.txt | jq -e "$1"
}

noted() {
    grep -qF -- "$1" stderr.txt
}

test_raw() {
    local low high code type order twin
    while read -r code type order low high; do
        hill map.raw 34 34 "$code" "$low" "$high"
        printf 'ENVI\nsamples = 34\nlines = 34\nbands = 1\ndata type = %s\nbyte order = %s\n' \
            "$type" "$order" >map.hdr
        gdal_translate -q map.raw twin.tif
        twin=$(world_of twin.tif)
        check "$code from $low to $high is as GDAL reads it" is "$twin" map.raw
        if [ "$code" = '<H' ]; then
            check "the usual layout has no note" not noted --raw-type
        else
            check "$code has a note" noted --raw-type
        fi
    done <<'END'
<H 12 0 0 65535
<H 12 0 200 900
>H 12 1 0 65535
>H 12 1 200 900
<h 2 0 -100 800
>h 2 1 -4000 3000
<B 1 0 0 255
<f 4 0 0 1
>f 4 1 -20.5 800
END

    hill wide.raw 64 32 '<H' 0 65535
    refuses 1 --raw-size "$islet" info wide.raw
    hill wide.raw 40 20 '>f' 0 500
    check "the sides tell the type" has '.elevation.max == 500' wide.raw --raw-size 40x20
    hill map.r32 33 33 '<f' 0 1
    check ".r32 is floats" has '.size[0] == 33 and .elevation.max == 1' map.r32
    hill map.r16 33 33 '>h' -100 800
    check "options are obeyed" has '.elevation.min == -100' map.r16 --raw-type i16 --byte-order big
    check "and need no note" not noted --byte-order
    check "even wrong ones" has '.elevation.max > 60000' map.r16 --raw-type u16 --byte-order little
    refuses 2 "--raw-type is for" "$islet" info twin.tif --raw-type u8
}

test_hgt() {
    local tile name
    hill S61W045.hgt 1201 1201 '>h' -50 1800
    gdal_translate -q S61W045.hgt twin.tif
    tile=$(world_of twin.tif --size 60)
    check "at 60.5 south, a tile is half as wide" has '.size[0] == 30' S61W045.hgt --size 60
    gzip -1k S61W045.hgt
    mkdir -p tile/__MACOSX
    cp S61W045.hgt tile/s61w045.hgt
    touch tile/{preview.jpg,readme.txt,__MACOSX/._s61w045.hgt}
    zip -qr1 download.zip tile
    cp S61W045.hgt unnamed.hgt
    zip -q0 S61W045.SRTMGL3.hgt.zip unnamed.hgt
    { head -c 1000 S61W045.hgt | gzip && tail -c +1001 S61W045.hgt | gzip -1; } >two_S61W045.hgt.gz
    for name in S61W045.hgt{,.gz} download.zip S61W045.SRTMGL3.hgt.zip two_S61W045.hgt.gz; do
        check "$name is as GDAL reads it" is "$tile" "$name" --size 60
    done
    check "a tile with no place is square" has '.size[0] == 60' unnamed.hgt --size 60
    check "and has a note" noted N43E007.hgt
    truncate -s $((2 * 7201 * 7201)) N00E000.hgt
    check "a tile may be 7201 a side" has '.size[0] == 9' N00E000.hgt --crop 7192,7192,9,9
}

test_archives() {
    local name
    hill map.r16 33 33 '<H' 0 65535
    gdal_translate -q -of XYZ twin.tif -srcwin 0 0 4 4 points.xyz
    gzip -kf map.r16 twin.tif
    check "any map may be gzipped" is "$(world_of map.r16)" map.r16.gz
    check "a TIFF too" is "$(world_of twin.tif --size 20)" twin.tif.gz --size 20
    zip -q two.zip map.r16 map.raw
    refuses 1 "such as map.r16 and map.raw" "$islet" info two.zip
    zip -q none.zip map.hdr
    refuses 1 "holds no heightmap" "$islet" info none.zip
    zip -q -P word locked.zip map.r16
    refuses 1 password "$islet" info locked.zip
    zip -q points.zip points.xyz
    refuses 1 "Unpack and convert" "$islet" info points.zip
    for name in download.zip S61W045.hgt.gz; do
        head -c 9000 $name >cut-$name
        refuses 1 "cut short" "$islet" info cut-$name
        cp $name bad-$name
        printf wrong | dd of=bad-$name bs=1 seek=9000 conv=notrunc status=none
        refuses 1 damaged "$islet" info bad-$name
    done

    head -c 40M /dev/zero | gzip -1 >zeros.gz
    cat zeros.gz zeros.gz zeros.gz >N00E001.hgt.gz
    refuses 1 "more than the limit of 99 MB" "$islet" info N00E001.hgt.gz
    # The directory's entry has the size 24 bytes in, and ends with the name, 22 from the end.
    zip -qX large.zip map.r16
    printf '\xff\xff\xff\x7f' |
        dd of=large.zip bs=1 seek=$(($(wc -c <large.zip) - 22 - 53 + 24)) conv=notrunc status=none
    refuses 1 "more than the limit of 1024 MB" "$islet" info large.zip
}

test_esri_grid() {
    local twin system corners edit
    hill grid.raw 30 20 '<f' -20.25 900
    printf 'ENVI\nsamples = 30\nlines = 20\nbands = 1\ndata type = 4\nbyte order = 0\n' >grid.hdr
    while read -r system corners; do
        # shellcheck disable=SC2086
        gdal_translate -q -a_srs "EPSG:$system" -a_ullr $corners -a_nodata 900 grid.raw twin.tif
        gdal_translate -q -of AAIGrid twin.tif grid.asc 2>/dev/null
        twin=$(world_of twin.tif --exaggeration 1)
        check "a grid in EPSG:$system is its TIFF" is "$twin" grid.asc --exaggeration 1
        check "with no guess" not noted "cell size of"
    done <<'END'
2263 0 9000 9000 0
3857 0 8400000 6000 8396000
32632 500000 5002000 503000 5000000
4326 10 60.02 10.03 60
END
    zip -q grid.zip grid.asc grid.prj
    check "a .prj is found in a zip" is "$twin" grid.zip --exaggeration 1
    check "so there is no guess" not noted "cell size of"
    printf 'Projection GEOGRAPHIC\r\nUnits DD\r\nZunits FEET\r\n' >grid.prj
    check "ArcInfo's .prj may say feet" has '.elevation.min | . + 6.1722 | fabs < 1e-4' grid.asc
    rm grid.prj
    check "degrees are guessed" is "$twin" grid.asc --exaggeration 1
    check "and that is said" noted "for degrees"

    # shellcheck disable=SC2016 # they are for sed
    for edit in 's/$/\r/' 's/^[a-z]*/\U&/' '1{h;d};2G' '7,$s/ /\n/4' '7,$s/ /\t/g' 's/\./,/g' \
        '1s/^/\xef\xbb\xbf/' 's/^yllcorner.*/yllcenter 60.0005/' 's/^cellsize\(.*\)/dx\1\ndy\1/' \
        '6d;s/ 900[.0]*/ nan/'; do
        sed "$edit" grid.asc >edited.txt
        check "a grid survives $edit" is "$twin" edited.txt --exaggeration 1
    done
    iconv -t UTF-16 grid.asc >wide.asc
    check "and UTF-16" is "$twin" wide.asc --exaggeration 1
    check "it is cropped" is "$(world_of twin.tif --crop 3,5,9,8)" grid.asc --crop 3,5,9,8

    while IFS='|' read -r edit reply; do
        sed "$edit" grid.asc >bad.asc
        refuses 1 "$reply" "$islet" info bad.asc
    done <<'END'
$d|cut short at line 25, after 570
$p|line 27
9s/ /;/2|line 9: expected a height
1d|no ncols
1p|line 2: ncols is given twice
1s/30/900000/|cannot hold
s/^cellsize.*/cellsize 0/|larger than 0
END
}

test_exr() {
    local code channels codec twin
    while read -r code channels; do
        hill twin.r32 70 45 '<f' 0 2000 whole
        twin=$(world_of twin.r32 --raw-size 70x45)
        hill plain.exr 70 45 "$code" 0 2000 whole "$channels"
        check "$code in $channels" is "$twin" plain.exr
        for codec in zip piz rle pxr24; do
            exrmaketiled -z $codec -t 32 16 plain.exr tiled.exr
            check "$code in $channels, tiled, $codec" is "$twin" tiled.exr
        done
        for codec in zip piz; do
            exrmultiview -z $codec left plain.exr right plain.exr bands.exr
            check "$code in $channels, in bands, $codec" is "$twin" bands.exr
        done
    done <<'END'
<f Y
<e A,B,G,R
<f B,G,R
<e terrain
END
    check "it is cropped" is "$(world_of twin.r32 --raw-size 70x45 --crop 33,17,32,20)" \
        tiled.exr --crop 33,17,32,20
    for size in 3 60 $(($(wc -c <tiled.exr) - 9)); do
        head -c "$size" tiled.exr >cut.exr
        refuses 1 "cut short" "$islet" info cut.exr
    done
}

test_images() {
    local grey channel
    hill grey.gray 48 32 '<B' 0 255
    convert -size 48x32 -depth 8 grey.gray grey.png
    grey=$(world_of grey.png)
    cwebp -quiet -lossless grey.png -o grey.webp
    check "WebP" is "$grey" grey.webp
    head -c 100 grey.webp >cut.webp
    refuses 1 "cut short" "$islet" info cut.webp

    convert grey.png -size 48x32 'xc:gray(128)' +swap \( +clone -negate \) -combine packed.png
    cwebp -quiet -lossless packed.png -o packed.webp
    check "a WebP tile" is "$(world_of packed.png --encoding terrarium)" packed.webp --encoding terrarium
    check "a WebP colour map" is "$(world_of grey.png --colormap packed.png)" grey.png --colormap packed.webp
    refuses 1 "in colour" "$islet" info packed.webp
    cwebp -quiet packed.png -o lossy.webp
    check "a lossy tile opens" has .hash lossy.webp --encoding terrarium
    check "with a warning" noted "is lossy"

    for channel in red:GB green:RB blue:RG; do
        convert grey.png -colorspace sRGB -type TrueColor -channel "${channel#*:}" -evaluate set 0 PNG24:one.png
        check "heights in ${channel%:*}" is "$grey" one.png
        check "are noted" noted "${channel%:*} channel"
    done
    convert grey.png -background white -alpha shape PNG32:alpha.png
    check "heights in alpha" is "$grey" alpha.png
    check "are noted" noted "alpha channel"
    cwebp -quiet -lossless alpha.png -o alpha.webp
    check "in WebP too" is "$grey" alpha.webp

    convert grey.png -colorspace sRGB -type TrueColor +level-colors 'black,#fff0d8' PNG24:tinted.png
    check "a tint is passed over" is "$(world_of tinted.png --encoding grey)" tinted.png
    check "and noted" noted "is tinted"
    convert -seed 1 -size 48x32 xc: +noise Random +level 40%,60% PNG24:pale.png
    refuses 1 "in colour" "$islet" info pale.png
}

# The command in the message must work as it stands, whatever the file is called.
test_foreign() {
    local format name
    gdal_translate -q -ot Int16 -a_nodata none twin.tif whole.tif
    for format in netCDF:nc HFA:img EHdr:bil GPKG:gpkg XYZ:xyz GSBG:grd; do
        name="-it's \$(touch ran) a.${format#*:}"
        gdal_translate -q -of "${format%:*}" whole.tif "./$name"
        refuses 1 gdal_translate "$islet" info -- "$name"
        bash -c "$(grep -o 'gdal_translate .*' stderr.txt)" >/dev/null 2>&1
        check "$format is converted" has '.elevation.max == 900' "./$name.tif"
    done
    check "the name stays text" test ! -e ran
    cp ./*.nc unnamed
    refuses 1 NetCDF "$islet" info unnamed
}

for part in raw hgt archives esri_grid exr images foreign; do
    "test_$part"
done
finish
