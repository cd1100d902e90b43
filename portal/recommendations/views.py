from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from catalog.analyses.skills import SKILLS
from catalog.browsing.browse import Browse
from catalog.pieces.queries import piece_at
from catalog.pieces.visibility import public_composers
from catalog.recommendations.for_student import Aim, advice_for_student, starting_level
from catalog.students.standing import Standing
from inference.levels import HIGHEST_LEVEL
from portal.accounts.ownership import student_of, student_url
from portal.pieces.forms import BrowseForm


class NextForm(forms.Form):
    aim = forms.ChoiceField(choices=Aim.choices, required=False)
    like = forms.SlugField(required=False)
    different = forms.BooleanField(required=False)
    level = forms.IntegerField(min_value=0, max_value=HIGHEST_LEVEL, required=False)


@never_cache
@require_safe
def next_pieces(request: HttpRequest) -> HttpResponse:
    form, only = NextForm(request.GET), BrowseForm(request.GET).browse() or Browse()
    if not form.is_valid():
        return redirect(student_url(request, "next"))
    standing, wanted = Standing.of(student_of(request)), form.cleaned_data
    like, aim = piece_at(wanted["like"]), wanted["aim"] or Aim.STEP_UP
    level = starting_level(standing, like) if wanted["level"] is None else wanted["level"]
    if level is None:
        return redirect(student_url(request, "start"))
    context = {
        "level": level,
        "standing": standing,
        "aims": Aim.choices,
        "aim": aim,
        "like": like,
        "different": wanted["different"],
        "only": only.chosen,
        "is_narrowed": bool(only.conditions),
        "composer": public_composers().filter(key=only.chosen.get("composer")).first(),
        "skill": SKILLS.get(only.chosen.get("skill", "")),
        "technique": only.technique,
        "advice": advice_for_student(
            standing, level, aim, like=like, different=wanted["different"], only=only
        ),
    }
    return render(request, "recommendations/next.html", context)
