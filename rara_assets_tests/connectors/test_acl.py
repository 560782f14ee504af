from itertools import chain, combinations, product
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rara_assets.connectors import NOBODY, PUBLIC, all_of, allows, any_of, parse_principal
from rara_assets.connectors.folder_walk import PosixAcls

principals = st.lists(st.sampled_from(["public", "user:a", "user:b", "group:a"]), max_size=3)


def test_unknown_is_nobody_and_public_is_explicit():
    assert not allows(NOBODY, ["user:a", "public"])
    assert allows(PUBLIC, [])
    assert not allows(any_of("user:public"), [])
    assert not allows(any_of("user:a"), ["group:a"])


def test_one_string_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="list"):
        allows(PUBLIC, "user:a")


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(principals, min_size=1, max_size=4), principals)
def test_all_of_is_the_intersection_in_any_order(gates, reader):
    acls = [any_of(*gate) for gate in gates]
    assert allows(all_of(*acls), reader) == all(allows(acl, reader) for acl in acls)
    assert all_of(*acls) == all_of(*reversed(acls), *acls)


def test_principals_as_people_type_them():
    assert [parse_principal(each) for each in (" Public ", "Group: Staff")] == ["public", "group:Staff"]
    with pytest.raises(ValueError, match="group:NAME"):
        parse_principal("staff")


def test_no_mode_lets_in_someone_whom_posix_shuts_out():
    uid, folder_gid, file_gid = 54_321, 54_322, 54_323
    owner, groups = f"uid:{uid}", [f"gid:{folder_gid}", f"gid:{file_gid}"]
    everyone = list(chain.from_iterable(combinations([owner, *groups], size) for size in range(4)))

    def posix(bits, group, user):
        return bits[0 if owner in user else 1 if group in user else 2]

    def stat(bits, right, gid):
        mode = sum(right << shift for bit, shift in zip(bits, (6, 3, 0), strict=True) if bit)
        return SimpleNamespace(st_mode=mode, st_uid=uid, st_gid=gid)

    acls = PosixAcls()
    for folder, file in product(product([False, True], repeat=3), repeat=2):
        parents = acls.of_folder(PUBLIC, stat(folder, 1, folder_gid), False)
        acl = acls.of_file(parents, stat(file, 4, file_gid), False)
        usual = all(list(bits) == sorted(bits, reverse=True) for bits in (folder, file))
        for user in everyone:
            truth = posix(folder, groups[0], user) and posix(file, groups[1], user)
            assert allows(acl, user) == truth if usual else allows(acl, user) <= truth
