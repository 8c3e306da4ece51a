"""Guessing WHERE and WHY from an entry's words. Ledgers that were written without this toolkit have neither."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from ..store.entry import Entry

OTHER = "other"
_READ = 300  # characters of each field

# A Latin cue matches at the start of a word, and a whole word if it ends with `$`. Of equal scores the first wins.
_WHERE_CUES = {
    "auth": "auth$ authent oauth login logged_out sign_in credential password cookie api_key access_token 401 "
    "登录 认证 鉴权 授权 凭证 凭据 密码 密钥",
    "agent_dispatch": "subagent sub_agent spawn delegat cron heartbeat scheduled_job scheduled_task "
    "子代理 子任务 派发 定时任务 心跳",
    "browser_op": "browser playwright selenium chrom selector click screenshot captcha web_page scrap "
    "浏览器 网页 页面 点击 截图 验证码 抓取",
    "skill_load": "skill plugin clawhub 技能 插件",
    "mcp_call": "mcp tool_call 工具调用",
    "memory_op": "memory_md memory_search memory_file diary compaction context_window 记忆 日记 上下文",
    "shell": "shell bash zsh powershell command exec$ terminal script git$ npm pnpm pip$ brew docker ssh$ sudo "
    "rsync sed$ 命令 终端 脚本",
    "api_call": "api$ apis endpoint http webhook request upload download rate_limit quota connection 429 403 404 "
    "telegram slack discord feishu smtp mail email calendar 接口 请求 上传 下载 连接 限流 飞书 微信 钉钉 邮件 日历",
    "file_write": "file folder director path$ paths overwr csv$ pdf$ xlsx spreadsheet export disk "
    "文件 目录 路径 写入 覆盖 导出 表格 磁盘",
    "prompt_parse": "misunderst misread assum wants prefer asked meant repl$ replies reply tone$ wording "
    "误解 误会 理解错 以为 希望 偏好 喜欢 回复 语气",
}
_WHY_CUES = {
    "token_expired": "expired expires logged_out unauthori 401 过期 失效 掉线",
    "perm_denied": "permission denied forbidden 403 read_only not_allowed eacces 权限 拒绝 只读 禁止访问",
    "timeout": "timeout timed_out times_out hang hung stall connection_reset too_slow 超时 卡住 卡死 被重置 无响应",
    "timing_race": "race$ concurren at_once same_time too_early too_soon not_ready locked rate_limit 429 twice "
    "duplicate 并发 同时 竞争 还没加载 未加载 限流 重复",
    "format_mismatch": "format encoding utf$ garbled pars escap quot$ quoting timezone time_zone invalid_json "
    "render 格式 编码 乱码 解析 转义 引号 时区 截断",
    "param_missing": "param argument required without omitted forgot left_out 参数 缺少 漏 忘了 忘记 没带 未传",
    "config_drift": "config version upgrad deprecat renamed not_installed not_found environment no_longer "
    "配置 版本 升级 未安装 找不到 环境 改名 迁移",
    "logic_error": "bug$ logic off_by wrong_order miscalculat miscount overwr 逻辑 算错 搞反 弄反 覆盖",
    "knowledge_gap": "did_not_know didn_t_know turns_out assum not_support unsupported only_support only_accept "
    "不知道 原来 以为 不支持 只支持 限制",
}
_WHY_OF_CATEGORY = {"knowledge_gap": "knowledge_gap", "correction": "user_correction", "preference": "user_correction"}


class Tags(NamedTuple):
    where: str
    why: str

    def __str__(self) -> str:
        return f"{self.where} × {self.why}"


UNKNOWN = Tags(OTHER, OTHER)


def is_tagged(entry: Entry) -> bool:
    return bool(entry.where or entry.why)


def tags_of(entry: Entry) -> Tags:
    """Its own tags, or a guess if it has none."""
    if is_tagged(entry):
        return Tags(entry.where or OTHER, entry.why or OTHER)
    problem = _searchable(f"{entry.title} {entry.summary[:_READ]}")
    rest = _searchable(f"{entry.action[:_READ]} {entry.note[:_READ]}")
    where = _best("where", problem) or _best("where", rest)
    why = _WHY_OF_CATEGORY.get(entry.title.lower()) or _best("why", problem) or _best("why", rest)
    if not where and why == "user_correction":
        where = "prompt_parse"
    return Tags(where or OTHER, why or OTHER)


def _searchable(text: str) -> str:
    """Lower case, with a space on each side of every Latin word."""
    return " ".join(["", *re.findall(r"[a-z0-9]+|[^\x00-\x7f]+", text.lower()), ""])


def _best(side: str, text: str) -> str:
    scores: dict[str, int] = {}
    for needle, tag in _needles(side):
        if needle in text:
            scores[tag] = scores.get(tag, 0) + 1
    return max(scores, key=scores.__getitem__, default="")


@lru_cache(maxsize=None)
def _needles(side: str) -> list[tuple[str, str]]:
    table = {"where": _WHERE_CUES, "why": _WHY_CUES}[side]
    return [(_needle(cue), tag) for tag, cues in table.items() for cue in cues.split()]


def _needle(cue: str) -> str:
    if not cue.isascii():
        return cue
    return " " + cue.replace("_", " ").replace("$", " ")
