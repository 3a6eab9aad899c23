"""Signing in and out."""

import re

from sanic import Blueprint, HTTPResponse, Request, html, redirect

from bot.web.access import LOGIN_COOKIE, LOGIN_LASTS, Access
from bot.web.rendering import render
from bot.web.visits import form_field

_OUR_PAGE = re.compile(r"/a/[!-~]+")

login = Blueprint("login")


@login.get("/login", name="sign_in_form", ctx_public=True)
@login.post("/login", ctx_public=True)
async def sign_in(request: Request) -> HTTPResponse:
    access: Access = request.app.ctx.access
    wanted = request.args.get("next", "")
    onward = redirect(wanted if _OUR_PAGE.fullmatch(wanted) else "/", status=303)
    if access.admits(request):
        return onward
    if request.method == "GET":
        return html(render("login.html", refused=False))
    if not access.is_token(form_field(request, "token") or "", request.ip):
        return html(render("login.html", refused=True), 401)
    onward.add_cookie(
        LOGIN_COOKIE,
        access.login_cookie(),
        max_age=int(LOGIN_LASTS.total_seconds()),
        httponly=True,
        samesite="Lax",
        secure=request.headers.get("origin", "").startswith("https://"),
    )
    return onward


@login.post("/logout")
async def sign_out(request: Request) -> HTTPResponse:
    response = redirect("/login", status=303)
    response.add_cookie(LOGIN_COOKIE, "", max_age=0, secure=False)
    return response
