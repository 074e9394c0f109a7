# Untested: no Docker engine runs where the tests do. It installs the same package that they try.
FROM node:26-trixie-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit
COPY . .
RUN npm pack --pack-destination /tmp \
  && npm install --global --prefix /opt/fieldtrail --no-audit /tmp/fieldtrail-*.tgz

FROM node:26-trixie-slim
COPY --from=build /opt/fieldtrail /opt/fieldtrail
RUN install -d -o node -g node -m 700 /data /backups
ENV PATH=/opt/fieldtrail/bin:$PATH FIELDTRAIL_DATA=/data
USER node
WORKDIR /home/node
VOLUME /data
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:3000/healthz').then((answer) => process.exit(answer.ok ? 0 : 1))"]
CMD ["fieldtrail", "serve", "--host", "0.0.0.0"]
